import { readModel } from "../files/model-file.ts";
import { modelLines } from "../terminal/model-view.ts";
import { print, printJson } from "../terminal/output.ts";

export async function inspect(modelPath: string, options: { json?: boolean }): Promise<void> {
  const description = (await readModel(modelPath)).describe();
  if (options.json) printJson(description);
  else print(modelLines(description));
}
