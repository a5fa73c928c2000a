// Runs benchmarks in turn, each in its own process. Build first.
//
//   npm run bench                          the swarm benchmark
//   npm run bench -- peers [DATA_FOLDER]   every benchmark that has a peer
//   npm run bench -- NAME [ARGUMENTS…]     bench/NAME.ts
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

const WITH_PEERS = ["default-model", "swarm", "gradient", "minimize"];
const USUAL = ["swarm", "swarm-scaling"];
const NO_BENCHMARKS = ["run", "gradient-peers"];

function run(name: string, args: string[]): void {
  const script = fileURLToPath(new URL(`${name}.ts`, import.meta.url));
  const { status } = spawnSync(process.execPath, ["--import", "tsx", script, ...args], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}

const [name, ...args] = process.argv.slice(2);
const names = readdirSync(new URL(".", import.meta.url))
  .flatMap((file) => (file.endsWith(".ts") ? file.slice(0, -3) : []))
  .filter((each) => !NO_BENCHMARKS.includes(each));
if (name === undefined) {
  for (const each of USUAL) run(each, []);
} else if (name === "peers") {
  for (const each of WITH_PEERS) run(each, each === "default-model" ? args : []);
} else if (names.includes(name)) {
  run(name, args);
} else {
  console.error(`There is no benchmark "${name}". Choose peers, or one of ${names.join(", ")}.`);
  process.exitCode = 2;
}
