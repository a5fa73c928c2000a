import { byId } from "../dom.js";
import { Arena, SIZE, type Swarm } from "./arena.js";
import { LANDSCAPES, paint } from "./landscapes.js";

const STEP_MS = 250;

const SWARMS: readonly Swarm[] = [
  {
    method: "cornfield",
    name: "Cornfield rule",
    about: "Each particle knows only on which side the best places lie, and nudges its speed that way.",
  },
  {
    method: "kennedy",
    name: "Original swarm",
    about: "The pull grows with the distance. Nothing slows the particles, so they keep overshooting.",
  },
  {
    method: "pso",
    name: "Swarm with inertia",
    about: "Each step keeps only part of the last one's speed, so the swarm settles.",
  },
  {
    method: "qpso",
    name: "Quantum swarm",
    about:
      "Each particle stands in two places: on the cosine chain (blue circles) and on the sine chain (orange triangles).",
  },
];

const form = byId<HTMLFormElement>("flight");
let arenas: Arena[] = [];
let iteration = 0;
let steppedAt = 0;
let playing = !matchMedia("(prefers-reduced-motion)").matches;
let frame = 0;

/** Gives the function that is told whether the view is showing. A hidden view does no work. */
export function setUpSwarms(): (showing: boolean) => void {
  form.querySelector("select")?.append(...LANDSCAPES.map(({ name }, k) => new Option(name, `${k}`)));
  form.addEventListener("change", restart);
  byId("restart").addEventListener("click", restart);
  byId("play").addEventListener("click", () => play(!playing));
  byId("step").addEventListener("click", () => {
    step();
    play(false);
  });
  return (showing) => {
    cancelAnimationFrame(frame);
    if (showing && arenas.length === 0) restart();
    else if (showing) play(playing);
  };
}

function restart(): void {
  if (!form.reportValidity()) return;
  const fields = new FormData(form);
  const [chosen, swarmSize, seed] = ["landscape", "swarmSize", "seed"].map((name) =>
    Number(fields.get(name)),
  );
  const landscape = LANDSCAPES[chosen];
  const flight = { landscape, ground: paint(landscape, SIZE), swarmSize, seed };
  arenas = SWARMS.map((swarm) => new Arena(swarm, flight));
  byId("arenas").replaceChildren(...arenas.map(({ element }) => element));
  byId("about-landscape").textContent = landscape.about;
  reach(0);
  play(playing);
}

function step(): void {
  for (const arena of arenas) arena.step();
  reach(iteration + 1);
}

function reach(count: number): void {
  iteration = count;
  steppedAt = performance.now();
  byId("iteration").textContent = `Iteration ${iteration}`;
}

function play(wanted: boolean): void {
  playing = wanted;
  byId("play").textContent = playing ? "Pause" : "Play";
  cancelAnimationFrame(frame);
  animate();
}

/** Paused, it still finishes the step that is under way. */
function animate(): void {
  if (playing && performance.now() - steppedAt >= STEP_MS) step();
  const fraction = Math.min(1, (performance.now() - steppedAt) / STEP_MS);
  for (const arena of arenas) arena.draw(fraction);
  if (playing || fraction < 1) frame = requestAnimationFrame(animate);
}
