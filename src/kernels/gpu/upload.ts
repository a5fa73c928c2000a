import { yieldToEventLoop } from "../../common/pauses.js";
import type { Matrix } from "../../math/matrix.js";
import { checked, type Gpu } from "./device.js";
import type { SwarmJob } from "./job.js";
import { divide, type Schedule, type Span } from "./schedule.js";

/** Cases are copied about this much at a time, so that the host never holds them twice. */
const CHUNK_BYTES = 2 ** 22;

/** Fills a part's buffer. A tile holds its cases column by column, so neighbouring threads read neighbouring vectors. */
export async function upload(
  gpu: Gpu,
  buffer: GPUBuffer,
  part: Span,
  { tileCases, tileBytes }: Schedule,
  { inputs, targets, raceOrder }: SwarmJob,
): Promise<void> {
  const { queue } = gpu.device;
  const tileSize = tileBytes / 4;
  for (const { start, end } of divide(part, Math.ceil(CHUNK_BYTES / tileBytes))) {
    const chunk = new Float32Array((end - start) * tileSize);
    for (let i = start * tileCases; i < Math.min(end * tileCases, inputs.rows); i++) {
      const at = (Math.floor(i / tileCases) - start) * tileSize + (i % tileCases);
      const row = raceOrder ? raceOrder[i] : i;
      copyRow(inputs, row, chunk, at, tileCases);
      copyRow(targets, row, chunk, at + inputs.columns * tileCases, tileCases);
    }
    await checked(gpu, () => {
      queue.writeBuffer(buffer, (start - part.start) * tileBytes, chunk);
      queue.submit([]);
    });
    await yieldToEventLoop();
  }
}

function copyRow(
  { columns, values }: Matrix,
  row: number,
  to: Float32Array,
  at: number,
  stride: number,
): void {
  for (let k = 0; k < columns; k++) to[at + k * stride] = values[row * columns + k];
}
