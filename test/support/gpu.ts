import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { gpuAdapter } from "../../src/training/device.js";
import { findProgram } from "./programs.js";

/**
 * Points Vulkan, in this process and its children, at the SwiftShader that comes with Chromium, and says
 * whether Node finds it. Where it does not the caller skips its tests and this names them; in CI that is a failure.
 */
export async function useSwiftShader(neededBy: string): Promise<boolean> {
  const chromium = findProgram("chromium", neededBy);
  if (!chromium) return false;
  const folder = dirname(realpathSync(chromium));
  const driver = [folder, join(folder, "../lib/chromium")]
    .map((place) => join(place, "vk_swiftshader_icd.json"))
    .find(existsSync);
  if (driver) process.env.VK_ICD_FILENAMES = driver;
  if (driver && (await gpuAdapter())?.software) return true;
  const problem = "Node finds no SwiftShader, which needs Chromium's vk_swiftshader_icd.json and libvulkan1";
  if (process.env.CI) throw new Error(`${problem}, and CI may not skip ${neededBy}.`);
  process.stderr.write(`Skipped ${neededBy}: ${problem}.\n`);
  return false;
}
