import { amount } from "../../src/common/format.js";
import { counted } from "../../src/common/text.js";
import type { MethodName } from "../../src/optimize/samplers/registry.js";
import { LOOKS, type Look } from "../../src/report/palette.js";
import { create } from "../dom.js";
import { type Flight, Runner } from "./runner.js";

/** The side of each canvas, in its own pixels. */
export const SIZE = 520;

export interface Swarm {
  method: MethodName;
  name: string;
  about: string;
}

/** One swarm on its own canvas. */
export class Arena {
  readonly name: string;
  readonly runner: Runner;
  readonly element: HTMLElement;
  readonly #pen: CanvasRenderingContext2D;
  readonly #score = create("output");

  constructor(
    { method, name, about }: Swarm,
    private readonly flight: Flight,
    private readonly ground: ImageData,
  ) {
    this.name = name;
    this.runner = new Runner(method, flight);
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
  }

  showScore(leads: boolean): void {
    const { best, solvedAfter } = this.runner;
    const score = solvedAfter
      ? `At the minimum after ${counted(solvedAfter, "evaluation")}`
      : `Best ${amount(best.cost, 2)}`;
    this.#score.replaceChildren(score, leads ? create("b", " (leader)") : "");
    this.element.classList.toggle("leader", leads);
  }

  /** Draws the particles `fraction` of the way from their last points to their present ones. */
  draw(fraction: number): void {
    const { landscape, swarmSize } = this.flight;
    this.#pen.putImageData(this.ground, 0, 0);
    this.runner.to.forEach((to, k) => {
      const from = this.runner.from[k] ?? to;
      const between = (part: number): number[] => from.map((value, d) => value + part * (to[d] - value));
      // The quantum swarm asks for all its cosine points, and then for all its sine points.
      this.#particle(between(Math.max(0, fraction - 0.25)), between(fraction), LOOKS[k < swarmSize ? 0 : 1]);
    });
    for (const minimum of landscape.minima) this.#cross(minimum);
    this.#ring(this.runner.best.point);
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

  #ring(point: number[]): void {
    this.#stroke(`M${this.#pixel(point)}m-18 0a18 18 0 1 0 36 0a18 18 0 1 0-36 0`, "#111", 3);
  }

  #stroke(path: Path2D | string, strokeStyle: string, lineWidth: number): void {
    Object.assign(this.#pen, { strokeStyle, lineWidth }).stroke(new Path2D(path));
  }

  #pixel([x, y]: number[]): [number, number] {
    const [least, most] = this.flight.landscape.range;
    return [(SIZE * (x - least)) / (most - least), (SIZE * (most - y)) / (most - least)];
  }
}
