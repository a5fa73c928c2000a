/** A cost over a square. Its least value is 0. */
export interface Landscape {
  name: string;
  about: string;
  /** The ends of both coordinates. */
  range: [number, number];
  minima: [number, number][];
  cost(x: number, y: number): number;
}

const ripple = (x: number): number => x ** 2 + 10 * (1 - Math.cos(2 * Math.PI * x));

export const LANDSCAPES: readonly Landscape[] = [
  {
    name: "Cornfield",
    about: "A flock seeks corn at (100, 100), and the cost is the distance to it.",
    range: [0, 200],
    minima: [[100, 100]],
    cost: (x, y) => Math.hypot(x - 100, y - 100),
  },
  {
    name: "Rastrigin",
    about: "A bowl full of dimples, any of which can trap a swarm. Its lowest has been moved off the centre.",
    range: [-5, 5],
    minima: [[2, -1]],
    cost: (x, y) => ripple(x - 2) + ripple(y + 1),
  },
  {
    name: "Rosenbrock",
    about: "The curved valley is easy to find, and slow to follow.",
    range: [-2, 2],
    minima: [[1, 1]],
    cost: (x, y) => (1 - x) ** 2 + 100 * (y - x ** 2) ** 2,
  },
  {
    name: "Himmelblau",
    about: "Four minima are equally low, and a swarm must settle on one.",
    range: [-5, 5],
    minima: [
      [3, 2],
      [-2.805118, 3.131312],
      [-3.77931, -3.283186],
      [3.584428, -1.848126],
    ],
    cost: (x, y) => (x ** 2 + y - 11) ** 2 + (x + y ** 2 - 7) ** 2,
  },
];

const SHADES = 14;

/** The landscape in bands of grey-blue, which grow darker and narrower as it falls. */
export function paint({ range: [least, most], cost }: Landscape, size: number): ImageData {
  const at = (pixel: number): number => least + ((most - least) * (pixel + 0.5)) / size;
  const heights = Float32Array.from({ length: size * size }, (_, k) =>
    cost(at(k % size), at(size - 1 - Math.floor(k / size))),
  );
  const sample = heights.filter((_, k) => k % 37 === 0).sort();
  const levels = Array.from(
    { length: SHADES },
    (_, k) => sample[Math.floor((k / SHADES) ** 2 * sample.length)],
  );
  const image = new ImageData(size, size);
  heights.forEach((height, k) => {
    const depth =
      1 -
      Math.max(
        0,
        levels.findLastIndex((level) => level <= height),
      ) /
        (SHADES - 1);
    image.data.set([246 - 96 * depth, 248 - 82 * depth, 251 - 64 * depth, 255], 4 * k);
  });
  return image;
}
