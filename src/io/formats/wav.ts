import wavefile from "wavefile/dist/wavefile.js";
import { InputError } from "../../common/errors.js";
import { defaultChannelName, gridChannel, positions } from "../../data/channels.js";
import { checkLimit } from "../../data/limits.js";
import type { ReadOptions } from "../options.js";
import { fieldsNamed } from "../table/field.js";
import { Table } from "../table/table.js";
import { decoding, type Input } from "./input.js";
import { dropInfinities } from "./rows.js";

/** The format chunk, as the library gives it. */
interface WaveFormat {
  audioFormat: number;
  numChannels: number;
  sampleRate: number;
  bitsPerSample: number;
  subformat: number[];
}

const [PCM, FLOAT, EXTENSIBLE] = [1, 3, 0xfffe];

/** Reads a sound as one case, or as a row for each sample where it is to be cut into windows. Times are in seconds. */
export async function read(input: Input, options: ReadOptions): Promise<Table> {
  checkLimit("delimitedBytes", input.size, input.name);
  const { samples, count, rate } = await decoding(input, "WAV file", options, () => decode(input));
  const length = Math.floor(samples.length / count);
  const times = positions(length).map((k) => k / rate);
  const names = Array.from({ length: count }, (_, c) => defaultChannelName(c, count));
  const isRecording = options.layout === "recording" || Boolean(options.schema?.windowing);
  const table = new Table(input.name, "WAV", fieldsNamed(isRecording ? ["time", ...names] : []), "row");
  dropInfinities(table, samples);
  const channels = names.map((_, c) => times.map((_, k) => samples[k * count + c]));
  table.size = isRecording ? length : Math.min(length, 1);
  for (const field of table.fields) field.block = { values: channels[field.index - 1] ?? times, width: 1 };
  if (!isRecording)
    table.curves = channels.map((values, c) => ({
      ...gridChannel(names[c], times, values, { size: 1 }),
      unnamed: true,
    }));
  return table;
}

/** Interleaved samples. Whole numbers are scaled to lie between -1 and 1, so that any bit depth gives the same curve. */
function decode(input: Input): { samples: Float64Array; count: number; rate: number } {
  const wave = new wavefile.WaveFile(input.read(0, input.size));
  const { audioFormat, numChannels, sampleRate, bitsPerSample, subformat } = wave.fmt as WaveFormat;
  const encoding = audioFormat === EXTENSIBLE ? subformat[0] : audioFormat;
  if (encoding !== PCM && encoding !== FLOAT)
    throw new InputError(`${input.name} is a compressed WAV file, which cannot be read. Convert it to PCM.`);
  if (!(numChannels > 0 && sampleRate > 0 && bitsPerSample >= 8))
    throw new Error("its format chunk is not valid");
  const bits = 8 * Math.ceil(bitsPerSample / 8);
  checkLimit("channels", numChannels, input.name);
  checkLimit("rows", input.size / (bits / 8) / numChannels, input.name);
  checkLimit("cells", input.size / (bits / 8), input.name);
  // The library does not look at the subformat, which is where most programs say that 32 bits are a float.
  if (audioFormat === EXTENSIBLE && encoding === FLOAT) {
    Object.assign(wave.fmt, { audioFormat: FLOAT });
    wave.fromBuffer(wave.toBuffer());
  }
  const samples = wave.getSamples(true) as Float64Array;
  const [middle, range] = encoding === FLOAT ? [0, 1] : [bits === 8 ? 128 : 0, 2 ** (bits - 1)];
  for (let k = 0; k < samples.length; k++) samples[k] = (samples[k] - middle) / range;
  return { samples, count: numChannels, rate: sampleRate };
}
