import { byId } from "../dom.js";
import { Arena, SIZE, type Swarm } from "./arena.js";
import { LANDSCAPES, paint } from "./landscapes.js";
import { showRace } from "./race.js";

const STEP_MS = 250;
/** The race pauses itself after each run of this many steps. */
const PAUSE_EVERY = 300;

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
      "Each particle stands in two places: on the cosine chain (blue circles) and on the sine chain (orange triangles). That costs two evaluations, so the chains take turns.",
  },
];

const form = byId<HTMLFormElement>("flight");
let arenas: Arena[] = [];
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

/** A field's whole number, moved within its limits. The field then shows the number that is used. */
function settle(name: string): number {
  const field = form.elements.namedItem(name) as HTMLInputElement;
  const wanted = Math.round(Number(field.value || field.defaultValue));
  field.valueAsNumber = Math.min(Number(field.max), Math.max(Number(field.min), wanted));
  return field.valueAsNumber;
}

function restart(): void {
  const landscape = LANDSCAPES[Number(new FormData(form).get("landscape"))];
  const flight = { landscape, swarmSize: settle("swarmSize"), seed: settle("seed") };
  const ground = paint(landscape, SIZE);
  arenas = SWARMS.map((swarm) => new Arena(swarm, flight, ground));
  byId("arenas").replaceChildren(...arenas.map(({ element }) => element));
  byId("about-landscape").textContent = landscape.about;
  stepped();
  play(playing);
}

function step(): void {
  for (const { runner } of arenas) runner.step();
  stepped();
  if (arenas[0].runner.history.length % PAUSE_EVERY === 0) setPlaying(false);
}

function stepped(): void {
  showRace(arenas);
  steppedAt = performance.now();
}

function setPlaying(wanted: boolean): void {
  playing = wanted;
  byId("play").textContent = playing ? "Pause" : "Play";
}

function play(wanted: boolean): void {
  setPlaying(wanted);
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
