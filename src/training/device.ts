// What `device: "gpu"` means for a whole job: which options allow it, and how its failure ends.
import { OptionError, option } from "../common/errors.js";
import { describeAdapter } from "../kernels/gpu/device.js";
import { GpuSession } from "../kernels/gpu/session.js";
import type { Model } from "../model/model.js";
import type { Specification } from "../tasks/specification.js";
import { usesGradient } from "../tasks/supervised/network.js";

export interface GpuAdapter {
  /** As the driver gives it, followed by "(software)" for a software adapter. */
  name: string;
  /** It runs shaders on the processor, far more slowly than training without it. */
  software: boolean;
}

/** The adapter that `device: "gpu"` would train on, or undefined where there is none. */
export function gpuAdapter(): Promise<GpuAdapter | undefined> {
  return describeAdapter().catch(() => undefined);
}

/** There is no GPU to train on, or it failed. Training never goes on without it. */
export class DeviceError extends Error {
  override name = "DeviceError";
  /** The best model so far, if the GPU failed after there was one. */
  model?: Model;
}

/** The same job with its swarm's losses on the GPU, whose failure aborts the job's signal. */
export function onGpu(specification: Specification): Specification {
  const { model, signal } = specification;
  const swarm = `${option("trainer", "pso")} or qpso`;
  if (model.kind !== "network") {
    throw new OptionError(
      "device",
      `can be gpu only for a process or feed-forward network that a swarm trains: use ${option("model", "process")} or feedforward, with ${swarm}.`,
    );
  }
  if (typeof model.loss === "function")
    throw new OptionError("device", "cannot be gpu with a loss of your own, which runs only in JavaScript.");
  if (usesGradient(model))
    throw new OptionError("device", `can be gpu only for a swarm, not for a gradient trainer: use ${swarm}.`);
  const gpu = new GpuSession(DeviceError);
  return {
    ...specification,
    model: { ...model, gpu },
    signal: signal ? AbortSignal.any([signal, gpu.signal]) : gpu.signal,
  };
}

/** Returns the model unless the job's GPU has failed. Then it throws that failure, with the model in it. */
export function unlessDeviceFailed(model: Model, { signal }: Specification): Model {
  if (!(signal?.reason instanceof DeviceError)) return model;
  signal.reason.model = model;
  throw signal.reason;
}
