// Finds a WebGPU adapter and opens its device. Every failure is an Error whose message is meant for a person.
import { messageOf } from "../../common/errors.js";

export interface Gpu {
  /** The adapter's, followed by "(software)" if it runs shaders on the processor. */
  name: string;
  software: boolean;
  device: GPUDevice;
  /** The largest buffer that a shader may be given. */
  bufferBytes: number;
  workgroupBytes: number;
  /** Why the device was lost, once it is. */
  lost?: string;
}

/** The flags of GPUBufferUsage and GPUMapMode, which are not globals in Node. */
export const USAGE = { mapRead: 1, copyFrom: 4, copyTo: 8, uniform: 64, storage: 128 };
export const MAP_READ = 1;

const ERROR_KINDS: [GPUErrorFilter, string][] = [
  ["out-of-memory", "The GPU ran out of memory"],
  ["internal", "The GPU's driver failed"],
  ["validation", "The GPU refused the work"],
];

/** Dawn shuts down once this object is collected, even under a device that is in use. */
let dawn: GPU | undefined;
let opened: Promise<Gpu> | undefined;

/** Describes the adapter without opening its device. */
export async function describeAdapter(): Promise<Pick<Gpu, "name" | "software">> {
  return describe(await findAdapter());
}

/** The thread's one device. It is opened again only after it is lost, and does not keep a process alive. */
export function openGpu(): Promise<Gpu> {
  opened ??= open().catch((error) => {
    opened = undefined;
    throw error;
  });
  return opened;
}

/**
 * Runs `work`, and rejects if the device was lost or faulted a call that `work` made before its first
 * `await`. WebGPU itself throws for neither, and would leave stale numbers to be read.
 */
export async function checked<T>(gpu: Gpu, work: () => T | Promise<T>): Promise<T> {
  const { device } = gpu;
  for (const [filter] of ERROR_KINDS.toReversed()) device.pushErrorScope(filter);
  const working = (async () => work())();
  const scopes = ERROR_KINDS.map(() => device.popErrorScope().catch(() => null));
  const [outcome] = await Promise.allSettled([working]);
  const errors = await Promise.all(scopes);
  if (gpu.lost !== undefined) throw failure("The GPU device was lost", gpu.lost);
  for (const [k, error] of errors.entries()) if (error) throw failure(ERROR_KINDS[k][1], error.message);
  if (outcome.status === "rejected") throw failure("The GPU failed", messageOf(outcome.reason));
  return outcome.value;
}

async function open(): Promise<Gpu> {
  const adapter = await findAdapter();
  const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize } = adapter.limits;
  const requiredLimits = { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupStorageSize };
  const device = await adapter.requestDevice({ requiredLimits }).catch((error) => {
    throw failure("The GPU could not be opened", messageOf(error));
  });
  const gpu: Gpu = {
    ...describe(adapter),
    device,
    bufferBytes: Math.min(maxBufferSize, maxStorageBufferBindingSize),
    workgroupBytes: maxComputeWorkgroupStorageSize,
  };
  device.lost.then(({ message }) => {
    gpu.lost = message;
    opened = undefined;
  });
  return gpu;
}

async function findAdapter(): Promise<GPUAdapter> {
  const webGpu = globalThis.navigator?.gpu ?? (await loadDawn());
  const adapter = await webGpu.requestAdapter({ powerPreference: "high-performance" });
  if (adapter) return adapter;
  throw new Error("No GPU adapter was found: check the graphics card's driver, or train on the CPU.");
}

async function loadDawn(): Promise<GPU> {
  if (!globalThis.process?.versions?.node)
    throw new Error("WebGPU is not available: it needs a browser that has it, and HTTPS or localhost.");
  try {
    const { create } = await importUnbundled("webgpu");
    dawn ??= create([]) as GPU;
    return dawn;
  } catch (error) {
    if ((error as { code?: string }).code !== "ERR_MODULE_NOT_FOUND")
      throw failure("The package webgpu could not be loaded", messageOf(error));
    throw new Error('In Node, training on the GPU needs the package webgpu: run "npm install webgpu".');
  }
}

function importUnbundled(name: string): Promise<{ create(flags: string[]): unknown }> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ name);
}

function describe({ info }: GPUAdapter): Pick<Gpu, "name" | "software"> {
  const { vendor, architecture, device, description, isFallbackAdapter } = info;
  // Only SwiftShader is sure to call itself a fallback. Mesa's and Windows' software adapters go by name.
  const software = isFallbackAdapter || /llvmpipe|basic.render/i.test(`${device} ${description}`);
  const name = [vendor, device || architecture].join(" ").replace(/^\W+|\W+$/g, "") || "unnamed adapter";
  return { name: software ? `${name} (software)` : name, software };
}

function failure(what: string, detail: string): Error {
  const [line] = detail.trim().split("\n");
  return new Error(line ? `${what}: ${line.replace(/\.$/, "")}.` : `${what}.`);
}
