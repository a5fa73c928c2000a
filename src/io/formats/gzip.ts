import { checkLimit, checkUnpacked } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import { decoding, type Input, inputOfStream } from "./input.js";

const PIECE_BYTES = 1 << 16;

/** The unpacked bytes. They are held to the limit all the way, so a huge file of one byte repeated is refused at its start. */
export function gunzip(input: Input, options: ReadOptions): Promise<Input> {
  const { name, size } = input;
  let packed = 0;
  const source = new ReadableStream<BufferSource>({
    pull(controller) {
      controller.enqueue(input.read(packed, packed + PIECE_BYTES).slice());
      packed += PIECE_BYTES;
      if (packed >= size) controller.close();
    },
  });
  return decoding(input, "gzip file", options, () =>
    inputOfStream(name, piecesOf(source.pipeThrough(new DecompressionStream("gzip"))), (unpacked) => {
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
