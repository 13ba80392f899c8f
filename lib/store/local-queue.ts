import { createHash, randomUUID } from "node:crypto";
import type { SQSBatchResponse, SQSEvent, SQSRecord } from "aws-lambda";
import type { Queue } from "./store.ts";

const BATCH_SIZE = 100;
const MAX_RECEIVES = 5;

interface Message {
  id: string;
  body: string;
  sentAt: number;
  receives: number;
}

export interface LocalQueueOptions {
  /** The wait before the first retry; each later one waits twice as long. */
  retrySeconds?: number;
  /** Told of a message that failed for the last time, with what `deliver` threw, if it did. */
  onDeadLetter?: (body: string, error: unknown) => void;
}

/** SQS and its Lambda trigger in one process: one batch at a time, with delays and retries. */
export class LocalQueue implements Queue {
  readonly #deliver: (event: SQSEvent) => Promise<SQSBatchResponse>;
  readonly #options: LocalQueueOptions;
  readonly #ready: Message[] = [];
  readonly #timers = new Set<NodeJS.Timeout>();
  readonly #waiters: (() => void)[] = [];
  #draining: Promise<void> | undefined;
  #closed = false;

  constructor(deliver: (event: SQSEvent) => Promise<SQSBatchResponse>, options: LocalQueueOptions = {}) {
    this.#deliver = deliver;
    this.#options = options;
  }

  async send(body: string, { delaySeconds = 0 }: { delaySeconds?: number } = {}): Promise<void> {
    this.#enqueue({ id: randomUUID(), body, sentAt: Date.now(), receives: 0 }, delaySeconds);
  }

  /** Resolves once no message is waiting, delayed, due for a retry or being handled. */
  async idle(): Promise<void> {
    if (this.#draining || this.#timers.size > 0) await new Promise<void>((wake) => this.#waiters.push(wake));
  }

  /** Drops what is waiting, and resolves when the batch in hand is done. */
  async close(): Promise<void> {
    this.#closed = true;
    for (const timer of this.#timers) clearTimeout(timer);
    this.#timers.clear();
    this.#ready.length = 0;
    await this.#draining;
    this.#wakeIfIdle();
  }

  #enqueue(message: Message, delaySeconds: number): void {
    if (this.#closed) return;
    const timer = setTimeout(() => {
      this.#timers.delete(timer);
      this.#ready.push(message);
      this.#draining ??= this.#drain();
    }, delaySeconds * 1000);
    this.#timers.add(timer);
  }

  async #drain(): Promise<void> {
    // Messages that fall due together make one batch.
    await new Promise(setImmediate);
    while (this.#ready.length > 0) await this.#handle(this.#ready.splice(0, BATCH_SIZE));
    this.#draining = undefined;
    this.#wakeIfIdle();
  }

  async #handle(batch: Message[]): Promise<void> {
    for (const message of batch) message.receives++;
    try {
      const { batchItemFailures } = await this.#deliver({ Records: batch.map(toRecord) });
      const failed = new Set(batchItemFailures.map((failure) => failure.itemIdentifier));
      for (const message of batch) if (failed.has(message.id)) this.#retry(message);
    } catch (error) {
      for (const message of batch) this.#retry(message, error);
    }
  }

  #retry(message: Message, error?: unknown): void {
    const { retrySeconds = 0.5, onDeadLetter } = this.#options;
    if (message.receives < MAX_RECEIVES) this.#enqueue(message, retrySeconds * 2 ** (message.receives - 1));
    else onDeadLetter?.(message.body, error);
  }

  #wakeIfIdle(): void {
    if (this.#timers.size === 0) for (const wake of this.#waiters.splice(0)) wake();
  }
}

function toRecord({ id, body, sentAt, receives }: Message): SQSRecord {
  return {
    messageId: id,
    receiptHandle: id,
    body,
    attributes: {
      ApproximateReceiveCount: String(receives),
      SentTimestamp: String(sentAt),
      SenderId: "local",
      ApproximateFirstReceiveTimestamp: String(sentAt),
    },
    messageAttributes: {},
    md5OfBody: createHash("md5").update(body).digest("hex"),
    eventSource: "aws:sqs",
    eventSourceARN: "arn:aws:sqs:local:000000000000:local",
    awsRegion: "local",
  };
}
