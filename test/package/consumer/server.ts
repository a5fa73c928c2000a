// Compiled with Node's types and without the DOM's, then run. The optional Redis libraries are not installed.
import { writeFileSync } from "node:fs";
import { type Evaluator, train } from "curveswarm";
import { redisObjective } from "curveswarm/cluster";
import { readDataset, readModel, writeModel } from "curveswarm/node";

redisObjective satisfies (options: { redis: string; queue: string }) => Evaluator;

writeFileSync("line.csv", "x,y\n0.5,2.1\n3.5,8.1\n1.5,4.1\n4.5,10.1\n2.5,6.1\n");
const dataset = await readDataset("line.csv", { target: "y" });
writeModel("line.json", await train(dataset, { hidden: [], decay: 0, seed: 1 }));
console.log(JSON.stringify((await readModel("line.json")).predict({ rows: [{ x: 10 }] })));
