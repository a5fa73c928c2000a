// The 24 noiseless BBOB functions on [−5, 5]^D, with their official instances: Hansen, Finck, Ros and Auger (2009),
// "Real-Parameter Black-Box Optimization Benchmarking 2009: Noiseless Functions Definitions". Each returns its
// height above the optimum. Their penalties beyond the bounds are left out, as no point lies there.

export type Cost = (x: ArrayLike<number>) => number;
type Vector = number[];
type Transform = (x: Vector) => Vector;

/** The suite's generator: Park and Miller's, shuffled by Bays and Durham's table. */
function uniforms(count: number, seed: number): Vector {
  let state = Math.max(1, seed);
  const next = (): number => (state = (16807 * state) % 2147483647);
  const table = Array.from({ length: 40 }, next).reverse();
  let [drawn] = table;
  return Array.from({ length: count }, () => {
    const slot = Math.floor(drawn / 67108865);
    [drawn, table[slot]] = [table[slot], next()];
    return drawn / 2147483647;
  });
}

function normals(count: number, seed: number): Vector {
  const u = uniforms(2 * count, seed);
  return u.slice(count).map((angle, i) => Math.sqrt(-2 * Math.log(u[i])) * Math.cos(2 * Math.PI * angle));
}

function sum(z: Vector, term: (value: number, index: number) => number): number {
  let total = 0;
  for (let i = 0; i < z.length; i++) total += term(z[i], i);
  return total;
}

const squares = (z: Vector): number => sum(z, (v) => v * v);
const along = (z: Vector, i: number): number => i / (z.length - 1);
const pairs = (z: Vector, term: (a: number, b: number) => number): number =>
  sum(z.slice(1), (b, i) => term(z[i], b));
const order = (keys: Vector): Vector => [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
/** Λ^α. */
const stretch = (z: Vector, alpha: number): Vector => z.map((v, i) => v * alpha ** (along(z, i) / 2));
/** T_asy^β. */
const skew = (z: Vector, beta: number): Vector =>
  z.map((v, i) => (v > 0 ? v ** (1 + beta * along(z, i) * Math.sqrt(v)) : v));
const ripples = (z: Vector): number => 10 * sum(z, (v) => 1 - Math.cos(2 * Math.PI * v));
const rastrigin = (z: Vector): number => ripples(z) + squares(z);
const valley = (a: number, b: number): number => 100 * (a * a - b) ** 2 + (a - 1) ** 2;

/** T_osz. */
function oscillate(v: number): number {
  if (v === 0) return 0;
  const log = Math.log(Math.abs(v));
  const [a, b] = v > 0 ? [10, 7.9] : [5.5, 3.1];
  return v * Math.exp(0.049 * (Math.sin(a * log) + Math.sin(b * log)));
}

function rotation(n: number, seed: number): Transform {
  const draws = normals(n * n, seed);
  const rows: Vector[] = [];
  for (let i = 0; i < n; i++) {
    let row = draws.slice(i * n, (i + 1) * n);
    for (const other of rows) {
      const overlap = sum(row, (v, d) => v * other[d]);
      row = row.map((v, d) => v - overlap * other[d]);
    }
    const length = Math.sqrt(squares(row));
    rows.push(row.map((v) => v / length));
  }
  return (x) => x.map((_, d) => sum(x, (v, i) => v * rows[i][d]));
}

function optimumOf(n: number, seed: number): Vector {
  return uniforms(n, seed).map((u) => (8 * Math.floor(1e4 * u)) / 1e4 - 4 || -1e-5);
}

function gallagher(
  n: number,
  seed: number,
  count: number,
  spread: number,
  first: number,
): (x: Vector) => number {
  const rotate = rotation(n, seed);
  const conditions = [first, ...order(uniforms(count - 1, seed)).map((k) => 1000 ** (k / (count - 2)))];
  const places = uniforms(n * count, seed);
  const peaks = conditions.map((condition, k) => ({
    height: k === 0 ? 10 : 1.1 + (8 * (k - 1)) / (count - 2),
    centre: rotate(places.slice(k * n, (k + 1) * n).map((u) => (k === 0 ? 0.8 : 1) * spread * (10 * u - 5))),
    widths: order(uniforms(n, seed + 1000 * k)).map((i) => condition ** (i / (n - 1) - 0.5)),
  }));
  return (x) => {
    const z = rotate(x);
    let top = 0;
    for (const { height, centre, widths } of peaks) {
      let distance = 0;
      for (let i = 0; i < n; i++) distance += widths[i] * (z[i] - centre[i]) ** 2;
      top = Math.max(top, height * Math.exp(-distance / (2 * n)));
    }
    return oscillate(10 - top) ** 2;
  };
}

/** Function `id`, from 1 to 24, in n dimensions. */
export function bbob(id: number, n: number, instance: number): Cost {
  const seed = (id === 4 || id === 18 ? id - 1 : id) + 10_000 * instance;
  const [R, Q] = [rotation(n, seed + 1e6), rotation(n, seed)];
  const optimum = optimumOf(n, id === 12 ? seed + 1e6 : seed).map((v, i) =>
    id === 4 && i % 2 === 0 ? Math.abs(v) : id === 8 ? 0.75 * v : v,
  );
  const shift: Transform = (x) => x.map((v, i) => v - optimum[i]);
  const mix = (z: Vector, alpha: number): Vector => R(stretch(Q(z), alpha));
  const scale = Math.max(1, Math.sqrt(n) / 8);
  const turned: Transform = (x) => Q(x).map((v) => scale * v + 0.5);
  const schaffer = (x: Vector, alpha: number): number => {
    const wave = (s: number): number => Math.sqrt(s) * (1 + Math.sin(50 * s ** 0.2) ** 2);
    const z = stretch(Q(skew(R(shift(x)), 0.5)), alpha);
    return (pairs(z, (a, b) => wave(Math.hypot(a, b))) / (n - 1)) ** 2;
  };
  const dominant = ([first, ...rest]: Vector, own: number, others: number): number =>
    own * first ** 2 + others * squares(rest);
  const signs = (id === 20 ? uniforms(n, seed).map((u) => u - 0.5) : normals(n, seed)).map(Math.sign);
  const powers = Array.from({ length: id === 16 ? 12 : 32 }, (_, k) => [2 ** k, 3 ** k]);

  const functions: ((x: Vector) => number)[] = [
    (x) => squares(shift(x)),
    (x) => squares(stretch(shift(x).map(oscillate), 1e6)),
    (x) => rastrigin(stretch(skew(shift(x).map(oscillate), 0.2), 10)),
    (x) => rastrigin(stretch(shift(x).map(oscillate), 10).map((v, i) => (v > 0 && i % 2 === 0 ? 10 * v : v))),
    (x) => sum(x, (v, i) => 10 ** along(x, i) * (5 - Math.sign(optimum[i]) * v)),
    (x) => oscillate(sum(mix(shift(x), 10), (v, i) => (v * optimum[i] > 0 ? 100 * v : v) ** 2)) ** 0.9,
    (x) => {
      const z = stretch(Q(shift(x)), 10);
      const steps = z.map((v) => (Math.abs(v) > 0.5 ? Math.round(v) : Math.round(10 * v) / 10));
      return 0.1 * Math.max(Math.abs(z[0]) / 1e4, squares(stretch(R(steps), 100)));
    },
    (x) =>
      pairs(
        shift(x).map((v) => scale * v + 1),
        valley,
      ),
    (x) => pairs(turned(x), valley),
    (x) => squares(stretch(R(shift(x)).map(oscillate), 1e6)),
    (x) => dominant(R(shift(x)).map(oscillate), 1e6, 1),
    (x) => dominant(R(skew(R(shift(x)), 0.5)), 1, 1e6),
    (x) => {
      const [first, ...rest] = mix(shift(x), 10);
      return first ** 2 + 100 * Math.sqrt(squares(rest));
    },
    (x) => Math.sqrt(sum(R(shift(x)), (v, i) => Math.abs(v) ** (2 + 4 * along(x, i)))),
    (x) => rastrigin(mix(skew(R(shift(x)).map(oscillate), 0.2), 10)),
    (x) => {
      const waves = (v: number): number =>
        powers.reduce((total, [two, three]) => total + (1 - Math.cos(2 * Math.PI * three * v)) / two, 0);
      return 10 * (sum(mix(R(shift(x)).map(oscillate), 0.01), waves) / n) ** 3;
    },
    (x) => schaffer(x, 10),
    (x) => schaffer(x, 1000),
    (x) => 10 + (10 * pairs(turned(x), (a, b) => valley(a, b) / 4000 - Math.cos(valley(a, b)))) / (n - 1),
    (x) => {
      const peak = 4.2096874633;
      const offsets = x.map((v, i) => 2 * signs[i] * v - peak);
      const z = stretch(
        offsets.map((v, i) => v + 0.25 * (offsets[i - 1] ?? 0)),
        10,
      ).map((v) => 100 * (v + peak));
      const outside = sum(z, (v) => Math.max(0, Math.abs(v) - 500) ** 2);
      return 0.01 * (418.9828872724339 - sum(z, (v) => v * Math.sin(Math.sqrt(Math.abs(v)))) / n + outside);
    },
    gallagher(n, seed, 101, 1, Math.sqrt(1000)),
    gallagher(n, seed, 21, 0.98, 1000),
    (x) => {
      const teeth = (v: number): number =>
        powers.reduce(
          (total, [two]) => total + Math.abs(2 * two * v - Math.round(2 * two * v)) / (2 * two),
          0,
        );
      const product = mix(shift(x), 100).reduce((all, v, i) => all * (1 + (i + 1) * teeth(v)), 1);
      return (10 / n ** 2) * (product ** (10 / n ** 1.2) - 1);
    },
    (x) => {
      const s = 1 - 0.5 / (Math.sqrt(n + 20) - 4.1);
      const z = x.map((v, i) => 2 * signs[i] * v - 2.5);
      const second = n + s * sum(z, (v) => (v + 2.5 + Math.sqrt(5.25 / s)) ** 2);
      return Math.min(squares(z), second) + ripples(mix(z, 100));
    },
  ];
  return (x) => functions[id - 1](Array.from(x));
}
