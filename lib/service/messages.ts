import type { Queue } from "../store/store.ts";

/** Our own message to the train function. Like S3's, it only names a model. */
export interface RunRequest {
  model: string;
  /** How many runs in a row have met a passing fault. */
  faults?: number;
}

export function requestRun(
  queue: Queue,
  model: string,
  { delaySeconds = 0, faults = 0 } = {},
): Promise<void> {
  const request: RunRequest = faults > 0 ? { model, faults } : { model };
  return queue.send(JSON.stringify(request), { delaySeconds });
}
