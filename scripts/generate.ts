// Writes the `generated/` folders of src/. Steps run in name order: the bundles embed the kernels.
import { readdirSync } from "node:fs";

const steps = new URL("generate/", import.meta.url);
for (const step of readdirSync(steps).sort()) await import(new URL(step, steps).href);
