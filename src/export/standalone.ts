// What an exported module holds of the library. scripts/generate/2-standalone.ts bundles it.
import { Model } from "../model/model.js";
import type { ModelData } from "../model/model-data.js";
import { unpack } from "../model/packing.js";

export function open(json: string): Model {
  return new Model(unpack(JSON.parse(json)) as ModelData);
}
