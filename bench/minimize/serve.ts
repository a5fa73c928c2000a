// Evaluates the test functions for the Python peers, so that each function is written once.
// A line on standard input either chooses an instance or gives a point, whose cost goes back as a line.
import { createInterface } from "node:readline";
import { type Cost, HELD_OUT, instance, TUNING } from "./functions.js";

let cost: Cost;
createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (Array.isArray(request)) process.stdout.write(`${cost(request)}\n`);
  else cost = instance({ ...TUNING, ...HELD_OUT }[request.name], request.dimensions, request.seed);
});
