// Evaluates the test functions for the Python peers, so that each function is written once.
// A line on standard input either chooses an instance or gives a point, whose cost goes back as a line.
import { createInterface } from "node:readline";
import { bbob, type Cost } from "./bbob.js";

let cost: Cost;
createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  if (Array.isArray(request)) process.stdout.write(`${cost(request)}\n`);
  else cost = bbob(request.id, request.dimensions, request.seed);
});
