import { createHash } from "node:crypto";

export function digest(text: string, digits = 32): string {
  return createHash("sha256").update(text).digest("hex").slice(0, digits);
}

export function versionOf(artifact: string): string {
  return digest(artifact, 16);
}
