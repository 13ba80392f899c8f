import { join } from "node:path";
import { bucketOf } from "../serve/open-store.ts";
import { startService } from "../serve/service.ts";
import { notify, print } from "../terminal/output.ts";

export async function serve({ store, port }: { store: string; port: number }): Promise<void> {
  const url = await startService(store, port);
  print(`Serving ${store} at ${url}`);
  notify("Open that address in a browser for the console.");
  if (!bucketOf(store))
    notify(`A labelled file in ${join(store, "datasets", "MODEL")} trains that model. Ctrl-C stops.`);
}
