import { SendMessageCommand, SQSClient } from "@aws-sdk/client-sqs";
import { AWS_TIMEOUTS } from "./aws-timeouts.ts";
import type { Queue } from "./store.ts";

/** SQS refuses a longer delay, so such a message comes early. */
const MAX_DELAY_SECONDS = 900;
/** Left to itself, the SDK prefers the host in the queue's URL to `AWS_ENDPOINT_URL`. */
const CLIENT_CONFIG = { requestHandler: AWS_TIMEOUTS, useQueueUrlAsEndpoint: false };

export class SqsQueue implements Queue {
  readonly #queueUrl: string;
  readonly #client: SQSClient;

  constructor(queueUrl: string, client = new SQSClient(CLIENT_CONFIG)) {
    this.#queueUrl = queueUrl;
    this.#client = client;
  }

  async send(body: string, { delaySeconds = 0 }: { delaySeconds?: number } = {}): Promise<void> {
    const DelaySeconds = Math.max(0, Math.min(Math.ceil(delaySeconds), MAX_DELAY_SECONDS));
    await this.#client.send(
      new SendMessageCommand({ QueueUrl: this.#queueUrl, MessageBody: body, DelaySeconds }),
    );
  }
}
