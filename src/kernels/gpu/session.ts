// The package's public declarations reach this file, so its own name none of WebGPU's types.
import { messageOf } from "../../common/errors.js";
import { type Gpu, openGpu } from "./device.js";
import type { LossKernel, SwarmJob } from "./job.js";

/** One job's use of the GPU. All its fits run on one device, and the first failure stops them all. */
export class GpuSession {
  readonly #failure = new AbortController();
  readonly #errorClass: new (
    message: string,
  ) => Error;
  #gpu?: Promise<Gpu>;

  constructor(errorClass: new (message: string) => Error = Error) {
    this.#errorClass = errorClass;
  }

  /** Aborts when an open device fails. A job that heeds it keeps its best model, as it does when interrupted. */
  get signal(): AbortSignal {
    return this.#failure.signal;
  }

  /** Opens the device if need be, and names its adapter. */
  async adapter(): Promise<string> {
    return (await this.#open()).name;
  }

  /** Compiles the shaders and copies the cases. The caller must `close` the result. */
  async kernelFor(job: SwarmJob): Promise<LossKernel> {
    const { SwarmLosses } = await import("./swarm-losses.js");
    const fail = (error: unknown): never => {
      this.#failure.abort(new this.#errorClass(messageOf(error)));
      throw this.signal.reason;
    };
    const kernel = await SwarmLosses.open(await this.#open(), job).catch(fail);
    return {
      losses: (points, leader) => kernel.losses(points, leader).catch(fail),
      close: () => kernel.close(),
    };
  }

  #open(): Promise<Gpu> {
    this.#gpu ??= openGpu().catch((error) => {
      throw new this.#errorClass(messageOf(error));
    });
    return this.#gpu;
  }
}
