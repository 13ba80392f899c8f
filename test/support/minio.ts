import "../../scripts/offline-environment.ts";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import getPort from "get-port";
import { startServer } from "../../scripts/tools.ts";
import { connectS3 } from "./s3-server.ts";

/** A real S3 server over a temporary folder. */
export async function startMinio() {
  const directory = await mkdtemp(join(tmpdir(), "bayes-minio-"));
  const address = `127.0.0.1:${await getPort({ host: "127.0.0.1" })}`;
  const stopMinio = await startServer("minio", ["server", directory, "--address", address], {
    readyUrl: `http://${address}/minio/health/cluster`,
    env: {
      MINIO_ROOT_USER: process.env.AWS_ACCESS_KEY_ID,
      MINIO_ROOT_PASSWORD: process.env.AWS_SECRET_ACCESS_KEY,
      MINIO_UPDATE: "off",
      MINIO_BROWSER: "off",
    },
  });
  const server = connectS3(`http://${address}`);
  return {
    ...server,
    async stop() {
      server.s3.destroy();
      await stopMinio();
      await rm(directory, { recursive: true, force: true });
    },
  };
}
