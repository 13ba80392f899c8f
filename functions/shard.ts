import { noteFault, noteStop, recover } from "../lib/service/fan-out/recover.ts";
import {
  countShard,
  finishRound,
  type Job,
  planWave,
  type ShardAddress,
} from "../lib/service/fan-out/steps.ts";
import { followUp } from "../lib/service/follow-up.ts";
import { faultName } from "../lib/service/interruption.ts";
import type { RunResult, Services } from "../lib/service/services.ts";
import type { Telemetry } from "../lib/service/telemetry.ts";
import { deadlineOf, type Invocation } from "./events.ts";

type Caught = { fault: { Error: string } };

/** What the tasks in stack/workflow.yml send. */
export type ShardEvent =
  | { step: "plan" | "finish"; input: Job }
  | { step: "count"; input: ShardAddress }
  | { step: "note"; input: ShardAddress & Caught }
  | { step: "recover"; input: Job & Caught };

/** The state machine retries every error but this one. */
const RUN_STOPPED = "RunStopped";

/** Does each step of the fan-out. Every step may be killed and done again. */
export function createShardHandler({ telemetry, ...services }: Services & { telemetry?: Telemetry }) {
  const { store } = services;

  async function end({ run, startedAt }: Job, result: RunResult) {
    telemetry?.run?.(run.model, result, Date.now() - startedAt);
    // The message that watches the execution does the same chores.
    await followUp(services, run).catch((error) => telemetry?.fault?.(`shard ${run.model}`, error));
    return { outcome: result.outcome };
  }

  async function perform({ step, input }: ShardEvent, deadline: number) {
    switch (step) {
      case "plan":
        return planWave(services, input);
      case "count":
        return countShard(store, input, deadline);
      case "finish": {
        const result = await finishRound(store, input, deadline);
        return "outcome" in result ? end(input, result) : { ...result, outcome: "unsettled" };
      }
      case "note":
        return noteFault(store, input, input.fault.Error).then(() => ({}));
      case "recover":
        return end(input, await recover(services, input.run, input.fault.Error));
    }
  }

  return async (event: ShardEvent, invocation?: Invocation) => {
    const { run } = event.input;
    try {
      return await perform(event, deadlineOf(invocation));
    } catch (error) {
      const stopped = event.step !== "recover" && (await noteStop(store, run, error).catch(() => false));
      if (!stopped) await telemetry?.fault?.(`shard ${run.model}`, error);
      // Lambda logs what is thrown and Step Functions keeps it, so the message, which may quote cells, stays here.
      const name = stopped ? RUN_STOPPED : faultName(error);
      throw Object.assign(new Error(`The ${event.step} step of ${run.model} did not finish.`), { name });
    }
  };
}
