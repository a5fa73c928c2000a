import { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
import { OptionError, option } from "../../common/errors.js";
import { quote } from "../../common/text.js";
import { checkLimit } from "../../data/limits.js";
import { EncodingError } from "./encoding-error.js";
import type { Input } from "./input.js";

/** Small enough for a piece's strings to be freed by the quickest kind of garbage collection. */
const PIECE_BYTES = 1 << 16;

/** The text in pieces, with every kind of line end as "\n". `end` is how many bytes have been read. */
export function* textPieces(input: Input, encoding = "utf-8"): Generator<{ text: string; end: number }> {
  const known = normalizeEncoding(encoding);
  if (!known || known === "replacement") {
    throw new OptionError(
      "encoding",
      `must be a name such as windows-1252 or shift_jis, not ${quote(encoding)}.`,
    );
  }
  const decoder = new TextDecoder(getBOMEncoding(input.read(0, 3)) ?? known, { fatal: true });
  let afterReturn = false;
  for (let start = 0; start < input.size; start += PIECE_BYTES) {
    const end = Math.min(start + PIECE_BYTES, input.size);
    const bytes = input.read(start, end);
    let text: string;
    try {
      text = decoder.decode(bytes, { stream: end < input.size });
    } catch (cause) {
      throw new EncodingError(
        `${input.name} is not ${decoder.encoding} text. Name its encoding, as in ${option("encoding", "windows-1252")}.`,
        { cause },
      );
    }
    if (afterReturn && text.startsWith("\n")) text = text.slice(1);
    afterReturn = text.endsWith("\r");
    yield { text: text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text, end };
  }
}

export function wholeText(input: Input, encoding?: string): string {
  checkLimit("textBytes", input.size, input.name);
  return Array.from(textPieces(input, encoding), ({ text }) => text).join("");
}
