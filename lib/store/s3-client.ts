import { S3Client, type S3ClientConfig } from "@aws-sdk/client-s3";
import { AWS_TIMEOUTS } from "./aws-timeouts.ts";

export function createS3Client(config: S3ClientConfig = {}): S3Client {
  return new S3Client({
    requestHandler: AWS_TIMEOUTS,
    followRegionRedirects: true,
    // The signature covers what is sent and TLS what is received; a checksum would be one more pass.
    requestChecksumCalculation: "WHEN_REQUIRED",
    responseChecksumValidation: "WHEN_REQUIRED",
    ...config,
  });
}
