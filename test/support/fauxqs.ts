import { randomUUID } from "node:crypto";
import { PutBucketNotificationConfigurationCommand } from "@aws-sdk/client-s3";
import {
  CreateQueueCommand,
  DeleteMessageCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
  SQSClient,
} from "@aws-sdk/client-sqs";
import type { SQSEvent, SQSRecord } from "aws-lambda";
import { buildApp } from "fauxqs";
import { SqsQueue } from "../../lib/store/sqs-queue.ts";
import { connectS3 } from "./s3-server.ts";

/** S3 and SQS in this process. */
export async function startFauxqs() {
  const app = buildApp({ logger: false });
  const endpoint = await app.listen({ host: "127.0.0.1", port: 0 });
  const server = connectS3(endpoint);
  const sqs = new SQSClient({ endpoint, useQueueUrlAsEndpoint: false });

  async function createQueue() {
    const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: randomUUID() }));
    const { Attributes } = await sqs.send(
      new GetQueueAttributesCommand({ QueueUrl, AttributeNames: ["QueueArn"] }),
    );
    const arn = Attributes.QueueArn;
    return {
      url: QueueUrl,
      arn,
      queue: new SqsQueue(QueueUrl, sqs),
      /** Takes a batch off the queue, in the shape in which Lambda would deliver it. */
      async receive(waitSeconds = 0): Promise<SQSEvent> {
        const { Messages = [] } = await sqs.send(
          new ReceiveMessageCommand({
            QueueUrl,
            MaxNumberOfMessages: 10,
            WaitTimeSeconds: waitSeconds,
            MessageSystemAttributeNames: ["All"],
          }),
        );
        for (const { ReceiptHandle } of Messages)
          await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
        return { Records: Messages.map((message) => toRecord(message, arn)) };
      },
    };
  }

  /** Sends the bucket's uploads and deletions under each prefix to that queue. */
  async function notify(bucket: string, queueArnByPrefix: Record<string, string>) {
    const QueueConfigurations = Object.entries(queueArnByPrefix).map(([Value, QueueArn]) => ({
      QueueArn,
      Events: ["s3:ObjectCreated:*", "s3:ObjectRemoved:*"],
      Filter: { Key: { FilterRules: [{ Name: "prefix", Value }] } },
    }));
    await server.s3.send(
      new PutBucketNotificationConfigurationCommand({
        Bucket: bucket,
        NotificationConfiguration: { QueueConfigurations },
      }),
    );
  }

  async function stop() {
    server.s3.destroy();
    sqs.destroy();
    app.server.closeAllConnections();
    await app.close();
  }

  return { ...server, sqs, createQueue, notify, stop };
}

function toRecord(message, eventSourceARN: string): SQSRecord {
  return {
    messageId: message.MessageId,
    receiptHandle: message.ReceiptHandle,
    body: message.Body,
    attributes: message.Attributes,
    messageAttributes: {},
    md5OfBody: message.MD5OfBody,
    eventSource: "aws:sqs",
    eventSourceARN,
    awsRegion: process.env.AWS_REGION,
  };
}
