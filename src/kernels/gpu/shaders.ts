// The three WGSL programs of a generation: `start` finds penalties, `evaluate` losses, and `judge` ends races.
import { column, type ForEach, forwardPass } from "./forward-shader.js";
import { LOCAL_CLASSES, type Plan } from "./plan.js";

/** The leader of a race is point 0, and the swarm follows it. */
export const FIRST_PARTICLE = 1;
/** A point leaves the race once it trails by this many standard errors. */
const STANDARD_ERRORS = 2.5;

/** The fields of the uniform `job`, which describes one dispatch. All are u32 but the last. */
export const JOB_FIELDS = [
  "firstPoint",
  "firstTile",
  "partStart",
  "tilesSeen",
  "tiles",
  "cases",
  "decay",
] as const;

export type BufferName = "job" | "points" | "standings" | "cases" | "sums" | "scratch" | "leader" | "gaps";

export interface Program {
  code: string;
  /** In the order of their bindings. */
  buffers: BufferName[];
}

export type Programs<T> = Record<"start" | "evaluate" | "judge", T>;

/** Each buffer's address space and type. */
type Bindings = Partial<Record<BufferName, [string, string]>>;

const READ = "storage, read";
const WRITE = "storage, read_write";

export function programsFor(plan: Plan): Programs<Program> {
  return { start: start(plan), evaluate: evaluate(plan), judge: judge(plan) };
}

function program(threads: number, own: Bindings, declarations: string, body: string): Program {
  const bindings = Object.entries({ job: ["uniform", "Job"], ...own });
  const code = `
    struct Job { ${JOB_FIELDS.map((name) => `${name}: ${name === "decay" ? "f32" : "u32"}`).join(", ")} }
    // A point that has left the race is a positive mean gap behind the leader.
    struct Standing { penalty: f32, behind: f32 }
    ${bindings.map(([name, [space, type]], k) => `@group(0) @binding(${k}) var<${space}> ${name}: ${type};`).join("\n")}
    ${declarations}
    @compute @workgroup_size(${threads})
    fn main(
      @builtin(workgroup_id) group: vec3u,
      @builtin(num_workgroups) groups: vec3u,
      @builtin(local_invocation_index) thread: u32,
    ) {
      let point = job.firstPoint + group.x;
      ${body}
    }`;
  return { code, buffers: bindings.map(([name]) => name as BufferName) };
}

/** Declares `total`, which adds a value over the workgroup, pairwise, for thread 0. */
function reduction(threads: number, type: string): string {
  return `
    var<workgroup> terms: array<${type}, ${threads}>;
    fn total(thread: u32, own: ${type}) -> ${type} {
      terms[thread] = own;
      for (var step = ${threads >> 1}u; step > 0u; step /= 2u) {
        workgroupBarrier();
        if (thread < step) { terms[thread] += terms[thread + step]; }
      }
      return terms[thread];
    }`;
}

function start({ threads, weights }: Plan): Program {
  return program(
    threads,
    { points: [READ, "array<f32>"], standings: [WRITE, "array<Standing>"] },
    reduction(threads, "f32"),
    `var own = 0.0;
    for (var k = thread; job.decay > 0 && k < ${weights}u; k += ${threads}u) {
      let weight = points[point * ${weights}u + k];
      own += weight * weight;
    }
    let squares = total(thread, own);
    if (thread == 0u) { standings[point] = Standing(0.5 * job.decay * squares, 0); }`,
  );
}

/** A workgroup takes one point and one tile. Points vary fastest, so that a tile is read while it is cached. */
function evaluate(plan: Plan): Program {
  const { threads, weights, inputs, outputs, cachedVectors, scratchVectors } = plan;
  const forward = forwardPass(plan);
  const scoring = (plan.loss === "counts" ? counting : summing)(plan, forward.outputs);
  return program(
    threads,
    {
      points: [READ, "array<f32>"],
      standings: [READ, "array<Standing>"],
      cases: [READ, "array<vec4f>"],
      ...(scratchVectors > 0 && { scratch: [WRITE, "array<vec4f>"] }),
      ...scoring.bindings,
    },
    `${cachedVectors > 0 ? `var<workgroup> cached: array<vec4f, ${cachedVectors}>;` : ""}
    ${scoring.declarations}`,
    `if (standings[point].behind > 0) { return; }
    let tile = job.firstTile + group.y;
    let firstWeight = point * ${weights}u;
    let firstColumn = (tile - job.partStart) * ${(inputs + outputs) * threads}u + thread;
    let firstScratch = (group.y * groups.x + group.x) * ${scratchVectors * threads}u + thread;
    let isCase = 4u * (tile * ${threads}u + thread) + vec4u(0, 1, 2, 3) < vec4u(job.cases);
    ${forward.code}
    ${scoring.code}`,
  );
}

/** What `evaluate` makes of the outputs. */
interface Scoring {
  bindings: Bindings;
  declarations: string;
  code: string;
}

function targetOf(plan: Plan, output: string): string {
  return column(plan, `${plan.inputs}u + ${output}`);
}

/** Runs `statement` for each output, with `isTop` true where it is the first or beats all before it. */
function eachNewTop(outputs: ForEach, statement: (index: string) => string): string {
  return `var top = vec4f(0);
    ${outputs((y, k) => `let isTop = vec4(${k} == 0u) | (${y} > top); top = select(top, ${y}, isTop); ${statement(k)}`)}`;
}

/** Adds each case's loss to `loss`. */
function caseLoss(plan: Plan, outputs: ForEach): string {
  const surprise = (probability: string): string => `loss -= log(max(${probability}, vec4f(1e-15)));`;
  const error = (y: string, k: string): string => `let error = ${y} - ${targetOf(plan, k)};`;
  if (plan.loss === "cost")
    return eachNewTop(outputs, (k) => `loss = select(loss, ${targetOf(plan, k)}, isTop);`);
  if (plan.loss === "squared") return outputs((y, k) => `${error(y, k)} loss += error * error;`);
  if (plan.layers.at(-1)?.activation !== "softmax")
    return outputs((y, k) => `${error(y, k)} ${surprise("1.0 - abs(error)")}`);
  return `var right = vec4f(0);
    ${outputs((y, k) => `right += ${y} * ${targetOf(plan, k)};`)}
    ${surprise("right")}`;
}

/** Writes the tile's summed loss and, in a race, the sum of its threads' gaps to the leader and of their squares. */
function summing(plan: Plan, outputs: ForEach): Scoring {
  const own = `var loss = vec4f(0);
    ${caseLoss(plan, outputs)}
    let own = dot(select(vec4f(0), loss, isCase), vec4f(1));
    let at = point * job.tiles + tile;`;
  const sums: Bindings = { sums: [WRITE, "array<f32>"] };
  if (!plan.race) {
    const code = `${own}
      let sum = total(thread, own);
      if (thread == 0u) { sums[at] = sum; }`;
    return { bindings: sums, declarations: reduction(plan.threads, "f32"), code };
  }
  return {
    bindings: { ...sums, leader: [WRITE, "array<f32>"], gaps: [WRITE, "array<vec2f>"] },
    declarations: reduction(plan.threads, "vec3f"),
    code: `${own}
      let four = (tile - job.partStart) * ${plan.threads}u + thread;
      if (point < ${FIRST_PARTICLE}u) { leader[four] = own; }
      let gap = own - leader[four];
      let sum = total(thread, vec3f(own, gap, gap * gap));
      if (thread == 0u) { sums[at] = sum.x; gaps[at] = sum.yz; }`,
  };
}

/** Adds to two counts for each class: of its wrong predictions, and of its right ones. */
function counting(plan: Plan, outputs: ForEach): Scoring {
  const local = 2 * Math.min(plan.outputs, LOCAL_CLASSES);
  const choose = (k: string): string =>
    `chosen = select(chosen, vec4u(2u * ${k}) + vec4u(${targetOf(plan, k)}), isTop);`;
  return {
    bindings: { sums: [WRITE, "array<atomic<u32>>"] },
    declarations: `var<workgroup> counts: array<atomic<u32>, ${local}>;`,
    code: `var chosen = vec4u(0);
      ${eachNewTop(outputs, choose)}
      let at = point * ${2 * plan.outputs}u;
      for (var k = 0; k < 4; k++) {
        if (!isCase[k]) { break; }
        if (chosen[k] < ${local}u) { atomicAdd(&counts[chosen[k]], 1u); } else { atomicAdd(&sums[at + chosen[k]], 1u); }
      }
      workgroupBarrier();
      for (var k = thread; k < ${local}u; k += ${plan.threads}u) { atomicAdd(&sums[at + k], atomicLoad(&counts[k])); }`,
  };
}

/** A paired test against the leader on the first `job.tilesSeen` tiles, whose `job.cases` cases come in fours. */
function judge({ threads }: Plan): Program {
  return program(
    threads,
    { standings: [WRITE, "array<Standing>"], gaps: [READ, "array<vec2f>"] },
    reduction(threads, "vec2f"),
    `var own = vec2f(0);
    for (var tile = thread; tile < job.tilesSeen; tile += ${threads}u) { own += gaps[point * job.tiles + tile]; }
    let sum = total(thread, own);
    if (thread > 0u || standings[point].behind > 0) { return; }
    let seen = f32(job.cases);
    let behind = sum.x / seen + standings[point].penalty - standings[0].penalty;
    let unseen = 1 - f32(job.tilesSeen) / f32(job.tiles);
    let variance = (sum.y - 4 * sum.x * sum.x / seen) / (seen * seen) * unseen;
    if (behind > 0 && behind * behind > ${STANDARD_ERRORS ** 2} * variance) { standings[point].behind = behind; }`,
  );
}
