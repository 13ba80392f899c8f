import { join } from "node:path";
import { zipFunction } from "../scripts/bundle-function.ts";
import { parseParameters } from "./parameters.ts";
import { stackVariables } from "./variables.ts";

/** The little that is used of the framework. */
interface Serverless {
  serviceDir: string;
  configurationInput: { params: Record<string, object | undefined> };
  service: { functions: Record<string, { handler: string; package?: { artifact: string } }> };
  classes: { Error: new (message: string) => Error };
}

interface VariableRequest {
  address: string;
  options: { param?: string[] };
  resolveVariable(name: string): Promise<unknown>;
}

export default class BayesPlugin {
  readonly #serverless: Serverless;

  readonly configurationVariablesSources = {
    bayes: { resolve: (request: VariableRequest) => this.#resolve(request) },
  };

  // As hooks, so that no way of deploying can ship a stale bundle.
  readonly hooks = {
    "before:package:createDeploymentArtifacts": () => this.#bundle(),
    "before:deploy:function:packageFunction": () => this.#bundle(),
  };

  constructor(serverless: Serverless) {
    this.#serverless = serverless;
  }

  async #resolve({ address, options, resolveVariable }: VariableRequest) {
    const { params } = this.#serverless.configurationInput;
    const stage = String(await resolveVariable("sls:stage"));
    const names = [
      ...Object.keys({ ...params.default, ...params[stage] }),
      ...(options.param ?? []).map((assignment) => assignment.split("=")[0]),
    ];
    const given = await Promise.all(
      names.map(async (name) => [name, await resolveVariable(`param:${name}`)]),
    );
    try {
      return { value: stackVariables(parseParameters(Object.fromEntries(given)))[address] };
    } catch (error) {
      // The framework prints its own errors without a stack trace.
      throw new this.#serverless.classes.Error((error as Error).message);
    }
  }

  async #bundle(): Promise<void> {
    const { service, serviceDir } = this.#serverless;
    for (const [name, definition] of Object.entries(service.functions)) {
      const artifact = join(".serverless", `${name}.zip`);
      await zipFunction(definition.handler.replace(/\.\w+$/, ""), join(serviceDir, artifact));
      definition.package = { artifact };
    }
  }
}
