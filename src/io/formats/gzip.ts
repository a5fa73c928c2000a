import { checkLimit, checkUnpacked } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import { decoding, type Input, inputOfStream } from "./input.js";

const PIECE_BYTES = 1 << 16;

/** The unpacked bytes. They are held to the limit all the way, so a huge file of one byte repeated is refused at its start. */
export function gunzip(input: Input, options: ReadOptions): Promise<Input> {
  const { name, size } = input;
  let packed = 0;
  const { readable, writable } = new DecompressionStream("gzip");
  // Each write is awaited, since a pipe in Node would queue thousands of pieces ahead of what has been unpacked.
  const feed = async (writer: WritableStreamDefaultWriter<BufferSource>): Promise<void> => {
    for (; packed < size; packed += PIECE_BYTES)
      await writer.write(input.read(packed, packed + PIECE_BYTES).slice());
    await writer.close();
  };
  const writer = writable.getWriter();
  // A failure of either side reaches the reader.
  feed(writer).catch((error) => writer.abort(error).catch(() => {}));
  return decoding(input, "gzip file", options, () =>
    inputOfStream(name, piecesOf(readable), (unpacked) => {
      options.signal?.throwIfAborted();
      checkUnpacked(unpacked, Math.min(packed, size), name, "If that is right, unpack it first.");
      checkLimit("delimitedBytes", unpacked, `${name}, unpacked,`);
    }),
  );
}

/** Not every browser can iterate over a stream. */
async function* piecesOf(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel();
  }
}
