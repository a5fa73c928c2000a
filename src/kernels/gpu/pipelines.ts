import { checked, type Gpu } from "./device.js";
import type { Plan } from "./plan.js";
import { type BufferName, type Program, type Programs, programsFor } from "./shaders.js";

export interface Pipeline {
  pipeline: GPUComputePipeline;
  buffers: BufferName[];
}

/** A device keeps the pipelines of its latest network, since refits come in a row. */
const latest = new WeakMap<GPUDevice, { key: string; pipelines: Programs<Pipeline> }>();

export async function pipelinesFor(gpu: Gpu, plan: Plan): Promise<Programs<Pipeline>> {
  const key = JSON.stringify(plan);
  const known = latest.get(gpu.device);
  if (known?.key === key) return known.pipelines;
  const programs = programsFor(plan);
  const [start, evaluate, judge] = await checked(gpu, () =>
    Promise.all([programs.start, programs.evaluate, programs.judge].map((one) => compile(gpu.device, one))),
  );
  const pipelines = { start, evaluate, judge };
  latest.set(gpu.device, { key, pipelines });
  return pipelines;
}

async function compile(device: GPUDevice, { code, buffers }: Program): Promise<Pipeline> {
  const module = device.createShaderModule({ code });
  return {
    pipeline: await device.createComputePipelineAsync({ layout: "auto", compute: { module } }),
    buffers,
  };
}
