import { BayesError } from "../errors.ts";
import { LIMITS, MIB } from "../limits.ts";
import { withRoom } from "../room.ts";

export type Chunks = AsyncIterable<Uint8Array>;

/** The first `length` bytes or more, and the whole stream again. `close` releases it if it is left unread. */
export async function peek(source: Chunks, length: number) {
  const iterator = source[Symbol.asyncIterator]();
  const taken: Uint8Array[] = [];
  for (let size = 0; size < length; ) {
    const next = await iterator.next();
    if (next.done) break;
    // A source may reuse its buffer for the next chunk.
    size += next.value.length;
    taken.push(size < length ? Uint8Array.from(next.value) : next.value);
  }
  async function* chunks(): Chunks {
    yield* taken;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  const head = Buffer.concat(taken.map((chunk) => chunk.subarray(0, length)));
  return { head, chunks: chunks(), close: () => iterator.return?.() };
}

export async function* gunzip(source: Chunks, file: string): Chunks {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  let unpacked = 0;
  async function* copies(): Chunks {
    for await (const chunk of source) yield Buffer.from(chunk);
  }
  // Room for several chunks lets zlib's thread work ahead of the reader.
  const options = { chunkSize: MIB / 4, readableHighWaterMark: MIB };
  const inflater = createGunzip(options);
  try {
    // The pipeline's errors surface in the loop.
    for await (const chunk of pipeline(copies(), inflater, () => {})) {
      unpacked += chunk.length;
      if (unpacked > LIMITS.gzipFreeBytes && unpacked > LIMITS.gzipExpansion * inflater.bytesWritten) {
        const message = `it unpacks to more than ${LIMITS.gzipExpansion} times its size. If it is real data, upload it unpacked.`;
        throw new BayesError("limit_exceeded", message, { file });
      }
      yield chunk;
    }
  } catch (error) {
    if (!["Z_BUF_ERROR", "Z_DATA_ERROR"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    throw new BayesError("invalid_file", "the gzip data is damaged or cut short. Upload it again.", { file });
  }
}

/** From the `encoding` setting to UTF-8. */
export async function* transcode(source: Chunks, encoding: string, file: string): Chunks {
  const { default: iconv } = await import("iconv-lite");
  const name = JSON.stringify(encoding);
  if (!iconv.encodingExists(encoding)) {
    const message = `the "encoding" setting, ${name}, is unknown. Use a name such as "windows-1252" or "utf-16".`;
    throw new BayesError("invalid_settings", message, { file });
  }
  const decoder = iconv.getDecoder(encoding, { fatal: true });
  const decode = (chunk?: Uint8Array) => {
    try {
      return Buffer.from((chunk ? decoder.write(chunk) : decoder.end()) ?? "");
    } catch {
      throw new BayesError("invalid_file", `the text is not ${name}. Correct the "encoding" setting.`, {
        file,
      });
    }
  };
  for await (const chunk of source) yield decode(chunk);
  yield decode();
}

/** A whole file in memory. */
export async function collect(source: Chunks, limit: number, tooLarge: BayesError, size?: number) {
  if ((size ?? 0) > limit) throw tooLarge;
  let bytes = new Uint8Array(size ?? MIB);
  let length = 0;
  for await (const chunk of source) {
    if (length + chunk.length > limit) throw tooLarge;
    bytes = withRoom(bytes, length + chunk.length, length);
    bytes.set(chunk, length);
    length += chunk.length;
  }
  return bytes.length === length ? bytes : bytes.slice(0, length);
}
