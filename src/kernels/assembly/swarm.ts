// The swarms' update, two coordinates at a time. Rows of f64 lie one after another without padding,
// so the last pair of an odd row spills into the next row.
import { Circle } from "./sampling/circle";
import { Xorshift } from "./sampling/xorshift";

/** The pull is the distance to a best; its sign alone; or the shorter way round a circle, in turns. */
const DISTANCE = 0;
const SIGN = 1;
const ANGLE = 2;

class Lanes {
  @inline static clamp(value: v128, lower: v128, upper: v128): v128 {
    return f64x2.pmin(f64x2.pmax(value, lower), upper);
  }

  @inline static wrap(turns: v128): v128 {
    return f64x2.sub(turns, f64x2.nearest(turns));
  }

  @inline static pull(rule: i32, gap: v128, unit: usize): v128 {
    if (rule === ANGLE) return Lanes.wrap(gap);
    if (rule === DISTANCE) return gap;
    const zero = f64x2.splat(0);
    const size = v128.load(unit);
    return f64x2.sub(v128.and(size, f64x2.gt(gap, zero)), v128.and(size, f64x2.lt(gap, zero)));
  }

  /** v ← w·v + c₁·r·pull(own best) + c₂·r·pull(guide), then x ← x + v. */
  @inline static fly(
    rule: i32,
    particles: i32,
    dimensions: i32,
    positions: usize,
    velocities: usize,
    bests: usize,
    guides: usize,
    limits: usize,
    generator: usize,
    inertia: f64,
    c1: f64,
    c2: f64,
    rebound: f64,
  ): void {
    const row = <usize>dimensions * 8;
    const w = f64x2.splat(inertia);
    const own = f64x2.splat(c1 / 2147483648.0);
    const social = f64x2.splat(c2 / 2147483648.0);
    const bounce = f64x2.splat(rebound);
    let older = v128.load(generator);
    let newer = v128.load(generator, 16);
    for (let i = 0; i < particles; i++) {
      const start = <usize>i * row;
      const x = positions + start;
      const v = velocities + start;
      const p = bests + start;
      const g = bests + <usize>load<i32>(guides + <usize>i * 4) * row;
      // An odd row's spill is undone afterwards, which spares the loop a branch.
      const nextX = load<f64>(x + row);
      const nextV = load<f64>(v + row);
      let limit = limits;
      let at: usize = 0;
      do {
        const next = Xorshift.next(older, newer);
        older = newer;
        newer = next;
        const draw = Xorshift.draw(older, newer);
        const r1 = f64x2.mul(own, Xorshift.firstPair(draw));
        const r2 = f64x2.mul(social, Xorshift.secondPair(draw));

        const here = v128.load(x + at);
        const toOwn = f64x2.mul(r1, Lanes.pull(rule, f64x2.sub(v128.load(p + at), here), limit + 64));
        const toGuide = f64x2.mul(r2, Lanes.pull(rule, f64x2.sub(v128.load(g + at), here), limit + 64));
        let speed = f64x2.add(f64x2.add(f64x2.mul(w, v128.load(v + at)), toOwn), toGuide);
        speed = Lanes.clamp(speed, v128.load(limit, 32), v128.load(limit, 48));
        const free = f64x2.add(here, speed);
        const there =
          rule === ANGLE ? Lanes.wrap(free) : Lanes.clamp(free, v128.load(limit), v128.load(limit, 16));
        if (rule !== ANGLE) speed = v128.bitselect(speed, f64x2.mul(speed, bounce), f64x2.eq(there, free));
        v128.store(x + at, there);
        v128.store(v + at, speed);
        at += 16;
        limit += 80;
      } while (at < row);
      store<f64>(x + row, nextX);
      store<f64>(v + row, nextV);
    }
    v128.store(generator, older);
    v128.store(generator, newer, 16);
  }
}

/**
 * Moves every particle. `guides` holds, per particle, the row of `bests` that it follows. `limits`
 * holds five vectors per pair of coordinates: both walls, both speed limits, and the sign rule's unit.
 */
export function move(
  rule: i32,
  n: i32,
  dimensions: i32,
  x: usize,
  v: usize,
  bests: usize,
  guides: usize,
  limits: usize,
  generator: usize,
  w: f64,
  c1: f64,
  c2: f64,
  rebound: f64,
): void {
  // A constant rule gives each its own loop, with no branch inside.
  if (rule === SIGN)
    Lanes.fly(SIGN, n, dimensions, x, v, bests, guides, limits, generator, w, c1, c2, rebound);
  else if (rule === ANGLE)
    Lanes.fly(ANGLE, n, dimensions, x, v, bests, guides, limits, generator, w, c1, c2, 0);
  else Lanes.fly(DISTANCE, n, dimensions, x, v, bests, guides, limits, generator, w, c1, c2, rebound);
}

/** Turns angles in [−½, ½] turns into all the cosine positions, followed by all the sine positions. */
export function observe(
  particles: i32,
  dimensions: i32,
  angles: usize,
  limits: usize,
  table: usize,
  points: usize,
): void {
  const row = <usize>dimensions * 8;
  const half = f64x2.splat(0.5);
  for (let i = 0; i < particles; i++) {
    const angle = angles + <usize>i * row;
    const cosines = points + <usize>i * row;
    const sines = cosines + <usize>particles * row;
    let limit = limits;
    let at: usize = 0;
    do {
      const s = Circle.quarterSine(table, v128.load(angle + at));
      const c = Circle.quarterCosine(table, v128.load(angle + at));
      const sinHalf = Circle.doubledSine(s, c);
      const cosHalf = Circle.doubledCosine(s, c);

      // (1 + cos θ)/2 = cos²(θ/2), and (1 + sin θ)/2 = ½ + sin(θ/2)·cos(θ/2).
      const lower = v128.load(limit);
      const upper = v128.load(limit, 16);
      const width = f64x2.sub(upper, lower);
      const first = f64x2.add(lower, f64x2.mul(width, f64x2.mul(cosHalf, cosHalf)));
      const second = f64x2.add(lower, f64x2.mul(width, f64x2.add(half, f64x2.mul(sinHalf, cosHalf))));
      // A spill is overwritten by the next row, except that of the last cosines onto the first sines.
      if (at + 8 < row) v128.store(cosines + at, f64x2.pmin(first, upper));
      else v128.store64_lane(cosines + at, f64x2.pmin(first, upper), 0);
      v128.store(sines + at, Lanes.clamp(second, lower, upper));
      at += 16;
      limit += 80;
    } while (at < row);
  }
}
