import "./offline-environment.ts";
import { execFile } from "node:child_process";
import { copyFile, mkdir, mkdtemp, readFile, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { unzipSync } from "fflate";
import { ROOT } from "./bundle-options.ts";

/** Packages the stack in a temporary folder, for checks that should leave `.serverless/` alone. */
export async function packageStack(parameters: Record<string, string> = {}) {
  const directory = await mkdtemp(join(tmpdir(), "bayes-package-"));
  const remove = () => rm(directory, { recursive: true, force: true });
  try {
    await copyFile(join(ROOT, "serverless.yml"), join(directory, "serverless.yml"));
    await symlink(join(ROOT, "stack"), join(directory, "stack"), "junction");
    const options = Object.entries(parameters).map(([name, value]) => `--param=${name}=${value}`);
    const command = [join(ROOT, "node_modules/serverless/bin/serverless.js"), "package", ...options];
    await promisify(execFile)(process.execPath, command, { cwd: directory }).catch((error) => {
      throw new Error(`Packaging failed:\n${error.stdout}${error.stderr}`);
    });
  } catch (error) {
    await remove();
    throw error;
  }
  const output = (name: string) => readFile(join(directory, ".serverless", name));

  /** Unzips a function as Lambda would, far from any node_modules, and returns the folder. */
  async function unzip(name: string): Promise<string> {
    const folder = join(directory, name);
    for (const [path, content] of Object.entries(unzipSync(await output(`${name}.zip`)))) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), content);
    }
    return folder;
  }

  return {
    template: JSON.parse(String(await output("cloudformation-template-update-stack.json"))),
    unzip,
    remove,
  };
}
