import { checked, type Gpu, MAP_READ, USAGE } from "./device.js";
import type { Leader, LossKernel, SwarmJob } from "./job.js";
import { type Pipeline, pipelinesFor } from "./pipelines.js";
import { type Plan, planFor } from "./plan.js";
import { divide, type Schedule, type Span, scheduleFor } from "./schedule.js";
import { type BufferName, FIRST_PARTICLE, JOB_FIELDS, type Programs } from "./shaders.js";
import { upload } from "./upload.js";

type Buffers = Partial<Record<BufferName, GPUBuffer>>;

interface Dispatch {
  pipeline: GPUComputePipeline;
  bindings: GPUBindGroup;
  tiles: number;
}

/** A point's penalty, and how far behind it left a race. */
const STANDING_BYTES = 8;

/** Finds the losses of a whole swarm in one round trip to the GPU, unless it is very large. */
export class SwarmLosses implements LossKernel {
  readonly #gpu: Gpu;
  readonly #job: SwarmJob;
  readonly #plan: Plan;
  readonly #schedule: Schedule;
  readonly #owned: GPUBuffer[] = [];
  readonly #shared: Record<"points" | "standings" | "sums" | "gaps" | "scratch", GPUBuffer>;
  readonly #parts: (Span & { cases: GPUBuffer; leader: GPUBuffer })[];
  readonly #readBack: GPUBuffer;
  readonly #points: Float32Array<ArrayBuffer>;
  /** The dispatches that find the penalties, the leader's losses, and the swarm's without and with a race. */
  readonly #steps: Record<"start" | "lead" | "exact" | "race", Dispatch[]>;
  /** The loss of the leader that the GPU holds. Every new leader has a lower one. */
  #leaderLoss?: number;

  static async open(gpu: Gpu, job: SwarmJob): Promise<SwarmLosses> {
    const loss = typeof job.loss === "function" ? "counts" : job.loss;
    const race = job.raceOrder !== undefined;
    const plan = planFor({ inputs: job.inputs.columns, layers: job.layers, loss, race }, gpu);
    const pipelines = await pipelinesFor(gpu, plan);
    let made: SwarmLosses | undefined;
    try {
      const own = await checked(gpu, () => {
        made = new SwarmLosses(gpu, job, plan, pipelines);
        return made;
      });
      for (const part of own.#parts) await upload(gpu, part.cases, part, own.#schedule, job);
      return own;
    } catch (error) {
      made?.close();
      throw error;
    }
  }

  private constructor(gpu: Gpu, job: SwarmJob, plan: Plan, { start, evaluate, judge }: Programs<Pipeline>) {
    this.#gpu = gpu;
    this.#job = job;
    this.#plan = plan;
    this.#schedule = scheduleFor(plan, job.inputs.rows, job.points, gpu.bufferBytes);
    const { batch, tiles, tileCases, tileBytes, sumsPerPoint, scratchBytes, parts, stages } = this.#schedule;
    const slots = FIRST_PARTICLE + batch;
    const storage = (bytes: number): GPUBuffer =>
      this.#buffer(bytes, USAGE.storage | USAGE.copyFrom | USAGE.copyTo);
    this.#shared = {
      points: storage(4 * slots * plan.weights),
      standings: storage(STANDING_BYTES * slots),
      sums: storage(4 * slots * sumsPerPoint),
      gaps: storage(plan.race ? 8 * slots * tiles : 0),
      scratch: storage(scratchBytes),
    };
    this.#parts = parts.map((part) => ({
      ...part,
      cases: storage((part.end - part.start) * tileBytes),
      leader: storage(plan.race ? 4 * (part.end - part.start) * plan.threads : 0),
    }));
    this.#readBack = this.#buffer(batch * (STANDING_BYTES + 4 * sumsPerPoint), USAGE.mapRead | USAGE.copyTo);
    this.#points = new Float32Array(batch * plan.weights);

    const all = { start: 0, end: tiles };
    const raced = ({ start, end }: Span): Dispatch[] => [
      ...(start > 0 ? [this.#dispatch(judge, { tilesSeen: start, cases: start * tileCases })] : []),
      ...this.#evaluations(evaluate, { start, end }, FIRST_PARTICLE),
    ];
    this.#steps = {
      start: [this.#dispatch(start, { firstPoint: 0 })],
      lead: plan.race ? this.#evaluations(evaluate, all, 0) : [],
      exact: this.#evaluations(evaluate, all, FIRST_PARTICLE),
      race: plan.race ? stages.flatMap(raced) : [],
    };
  }

  async losses(points: Float64Array, leader?: Leader): Promise<Float64Array> {
    const size = this.#plan.weights;
    const losses = new Float64Array(points.length / size);
    for (const { start, end } of divide({ start: 0, end: losses.length }, this.#schedule.batch)) {
      await checked(this.#gpu, async () => {
        const bytes = this.#submit(points.subarray(start * size, end * size), end - start, leader);
        await this.#readBack.mapAsync(MAP_READ, 0, bytes);
        this.#read(this.#readBack.getMappedRange(0, bytes), losses.subarray(start, end));
        this.#readBack.unmap();
      });
    }
    return losses;
  }

  close(): void {
    for (const buffer of this.#owned) buffer.destroy();
  }

  /** Queues all the work on `count` points, and returns the bytes that it will leave to read. */
  #submit(values: Float64Array, count: number, leader?: Leader): number {
    const { device } = this.#gpu;
    const { points, standings, sums } = this.#shared;
    const sumBytes = 4 * this.#schedule.sumsPerPoint;
    this.#points.set(values);
    device.queue.writeBuffer(points, 4 * FIRST_PARTICLE * this.#plan.weights, this.#points, 0, values.length);
    const isLeaderNew = this.#plan.race && leader && leader.loss !== this.#leaderLoss;
    if (isLeaderNew) {
      device.queue.writeBuffer(points, 0, new Float32Array(leader.point));
      this.#leaderLoss = leader.loss;
    }
    const encoder = device.createCommandEncoder();
    if (this.#plan.loss === "counts") encoder.clearBuffer(sums);
    const pass = encoder.beginComputePass();
    const run = (dispatches: Dispatch[], groups: number): void => {
      for (const { pipeline, bindings, tiles } of dispatches) {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, bindings);
        pass.dispatchWorkgroups(groups, tiles);
      }
    };
    run(this.#steps.start, FIRST_PARTICLE + count);
    if (isLeaderNew) run(this.#steps.lead, 1);
    run(this.#leaderLoss === undefined ? this.#steps.exact : this.#steps.race, count);
    pass.end();
    const copy = (from: GPUBuffer, bytesEach: number, to: number): void =>
      encoder.copyBufferToBuffer(from, FIRST_PARTICLE * bytesEach, this.#readBack, to, count * bytesEach);
    copy(standings, STANDING_BYTES, 0);
    copy(sums, sumBytes, count * STANDING_BYTES);
    device.queue.submit([encoder.finish()]);
    return count * (STANDING_BYTES + sumBytes);
  }

  #read(results: ArrayBuffer, losses: Float64Array): void {
    const { loss, inputs } = this.#job;
    const { sumsPerPoint } = this.#schedule;
    const numbers = new Float32Array(results);
    for (let i = 0, first = 2 * losses.length; i < losses.length; i++, first += sumsPerPoint) {
      const penalty = numbers[2 * i];
      const behind = numbers[2 * i + 1];
      if (behind > 0) losses[i] = (this.#leaderLoss as number) + behind;
      else if (typeof loss === "function")
        losses[i] = loss(new Uint32Array(results, 4 * first, sumsPerPoint)) + penalty;
      else {
        let sum = 0;
        for (let at = first; at < first + sumsPerPoint; at++) sum += numbers[at];
        losses[i] = sum / inputs.rows + penalty;
      }
    }
  }

  /** The dispatches that cover a span of tiles, each within one part. */
  #evaluations(evaluate: Pipeline, span: Span, firstPoint: number): Dispatch[] {
    return this.#parts.flatMap((part) => {
      const overlap = { start: Math.max(span.start, part.start), end: Math.min(span.end, part.end) };
      return divide(overlap, this.#schedule.dispatchTiles).map(({ start, end }) => ({
        ...this.#dispatch(evaluate, { firstPoint, firstTile: start, partStart: part.start }, part),
        tiles: end - start,
      }));
    });
  }

  #dispatch(
    { pipeline, buffers }: Pipeline,
    own: Partial<Record<(typeof JOB_FIELDS)[number], number>>,
    part: Buffers = {},
  ): Dispatch {
    const { device } = this.#gpu;
    const fields = {
      firstPoint: FIRST_PARTICLE,
      tiles: this.#schedule.tiles,
      cases: this.#job.inputs.rows,
      ...own,
    };
    const words = Uint32Array.from(JOB_FIELDS, (name) => fields[name] ?? 0);
    new Float32Array(words.buffer)[JOB_FIELDS.indexOf("decay")] = this.#job.decay;
    const job = this.#buffer(words.byteLength, USAGE.uniform | USAGE.copyTo);
    device.queue.writeBuffer(job, 0, words);
    const all: Buffers = { ...this.#shared, ...part, job };
    const entries = buffers.map((name, binding) => ({
      binding,
      resource: { buffer: all[name] as GPUBuffer },
    }));
    const bindings = device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries });
    return { pipeline, bindings, tiles: 1 };
  }

  #buffer(size: number, usage: number): GPUBuffer {
    const buffer = this.#gpu.device.createBuffer({ size, usage });
    this.#owned.push(buffer);
    return buffer;
  }
}
