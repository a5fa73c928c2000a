import { amount } from "../../src/common/format.js";
import { createOptimizer, type Optimizer } from "../../src/optimize/optimizer.js";
import type { MethodName } from "../../src/optimize/samplers/registry.js";
import { LOOKS, type Look } from "../../src/report/palette.js";
import { create } from "../dom.js";
import type { Landscape } from "./landscapes.js";

/** The side of each canvas, in its own pixels. */
export const SIZE = 520;

export interface Swarm {
  method: MethodName;
  name: string;
  about: string;
}

/** What all the swarms are started with. */
export interface Flight {
  landscape: Landscape;
  ground: ImageData;
  swarmSize: number;
  seed: number;
}

/** One swarm on its own canvas. */
export class Arena {
  readonly element: HTMLElement;
  readonly #pen: CanvasRenderingContext2D;
  readonly #score = create("output");
  readonly #optimizer: Optimizer;
  /** The points of the last iteration, and of this one. */
  #from: number[][];
  #to: number[][];

  constructor(
    { method, name, about }: Swarm,
    private readonly flight: Flight,
  ) {
    const { landscape, swarmSize, seed } = flight;
    const canvas = Object.assign(create("canvas"), {
      width: SIZE,
      height: SIZE,
      role: "img",
      ariaLabel: name,
    });
    this.#pen = canvas.getContext("2d") as CanvasRenderingContext2D;
    this.#score.ariaLive = "off";
    this.element = create(
      "figure",
      create("figcaption", create("b", name)),
      canvas,
      this.#score,
      create("p", about),
    );
    this.#optimizer = createOptimizer({
      bounds: [landscape.range, landscape.range],
      method,
      swarmSize,
      seed,
    });
    this.#to = this.#evaluate();
    this.#from = this.#to;
  }

  step(): void {
    this.#from = this.#to;
    this.#to = this.#evaluate();
  }

  /** Draws the particles `fraction` of the way from their last points to their present ones. */
  draw(fraction: number): void {
    const { ground, landscape, swarmSize } = this.flight;
    this.#pen.putImageData(ground, 0, 0);
    this.#to.forEach((to, k) => {
      const from = this.#from[k] ?? to;
      const between = (part: number): number[] => from.map((value, d) => value + part * (to[d] - value));
      // The quantum swarm asks for all its cosine points, and then for all its sine points.
      this.#particle(between(Math.max(0, fraction - 0.25)), between(fraction), LOOKS[k < swarmSize ? 0 : 1]);
    });
    for (const minimum of landscape.minima) this.#cross(minimum);
  }

  #evaluate(): number[][] {
    const optimizer = this.#optimizer;
    const points = optimizer.ask();
    optimizer.tell(points.map(([x, y]) => this.flight.landscape.cost(x, y)));
    this.#score.value = `Best ${amount(optimizer.best?.value ?? NaN, 2)} after ${optimizer.evaluations} evaluations`;
    return points;
  }

  #particle(tail: number[], head: number[], { colour, marker }: Look): void {
    const pen = this.#pen;
    const [e, f] = this.#pixel(head);
    this.#stroke(`M${this.#pixel(tail)}L${e},${f}`, `${colour}66`, 2.5);
    const shape = new Path2D();
    shape.addPath(new Path2D(marker), { a: 2.2, d: 2.2, e, f });
    this.#stroke(shape, "#fff", 3);
    pen.fillStyle = colour;
    pen.fill(shape);
  }

  #cross(point: number[]): void {
    this.#stroke(`M${this.#pixel(point)}m-11-11l22 22m0-22l-22 22`, "#111", 2.5);
  }

  #stroke(path: Path2D | string, strokeStyle: string, lineWidth: number): void {
    Object.assign(this.#pen, { strokeStyle, lineWidth }).stroke(new Path2D(path));
  }

  #pixel([x, y]: number[]): [number, number] {
    const [least, most] = this.flight.landscape.range;
    return [(SIZE * (x - least)) / (most - least), (SIZE * (most - y)) / (most - least)];
  }
}
