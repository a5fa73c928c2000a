// The swarms' update, two coordinates at a time. Rows of f64 lie one after another without padding,
// so the last pair of an odd row reads one number too many and stores only its first lane.

/** The pull is the distance to a best; its sign alone; or the shorter way round a circle, in turns. */
const DISTANCE = 0;
const SIGN = 1;
const ANGLE = 2;

class Lanes {
  @inline static store(address: usize, value: v128, both: bool): void {
    if (both) v128.store(address, value);
    else v128.store64_lane(address, value, 0);
  }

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

  /** A polynomial of degree four whose coefficients are stored in both lanes, lowest first. */
  @inline static quartic(table: usize, u: v128, uu: v128): v128 {
    const low = f64x2.add(v128.load(table), f64x2.mul(u, v128.load(table, 16)));
    const high = f64x2.add(v128.load(table, 32), f64x2.mul(u, v128.load(table, 48)));
    return f64x2.add(low, f64x2.mul(uu, f64x2.add(high, f64x2.mul(uu, v128.load(table, 64)))));
  }

  /**
   * v ← w·v + c₁·r·pull(own best) + c₂·r·pull(guide), then x ← x + v. Each lane runs its own
   * xorshift128+ generator, and the two halves of a draw are the two r.
   */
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
      let limit = limits;
      for (let at: usize = 0; at < row; at += 16, limit += 80) {
        const mixed = v128.xor(older, i64x2.shl(older, 23));
        older = newer;
        newer = v128.xor(v128.xor(mixed, i64x2.shr_u(mixed, 18)), v128.xor(older, i64x2.shr_u(older, 5)));
        const bits = i32x4.shr_u(i64x2.add(older, newer), 1);
        const r1 = f64x2.mul(own, f64x2.convert_low_i32x4_s(bits));
        const r2 = f64x2.mul(social, f64x2.convert_low_i32x4_s(i32x4.shuffle(bits, bits, 2, 3, 0, 1)));

        const here = v128.load(x + at);
        const toOwn = f64x2.mul(r1, Lanes.pull(rule, f64x2.sub(v128.load(p + at), here), limit + 64));
        const toGuide = f64x2.mul(r2, Lanes.pull(rule, f64x2.sub(v128.load(g + at), here), limit + 64));
        let speed = f64x2.add(f64x2.add(f64x2.mul(w, v128.load(v + at)), toOwn), toGuide);
        speed = Lanes.clamp(speed, v128.load(limit, 32), v128.load(limit, 48));
        const free = f64x2.add(here, speed);
        const there =
          rule === ANGLE ? Lanes.wrap(free) : Lanes.clamp(free, v128.load(limit), v128.load(limit, 16));
        if (rule !== ANGLE) speed = v128.bitselect(speed, f64x2.mul(speed, bounce), f64x2.eq(there, free));
        Lanes.store(x + at, there, at + 8 < row);
        Lanes.store(v + at, speed, at + 8 < row);
      }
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

/**
 * Turns angles in [−½, ½] turns into the cosine positions, followed by the sine positions. `table`
 * holds the polynomials for the sine and cosine of a quarter of the angle, which is doubled twice.
 */
export function observe(
  particles: i32,
  dimensions: i32,
  angles: usize,
  limits: usize,
  table: usize,
  points: usize,
): void {
  const row = <usize>dimensions * 8;
  const half = v128.load(table, 160);
  for (let i = 0; i < particles; i++) {
    const angle = angles + <usize>i * row;
    const cosines = points + <usize>i * row;
    const sines = cosines + <usize>particles * row;
    let limit = limits;
    for (let at: usize = 0; at < row; at += 16, limit += 80) {
      const t = v128.load(angle + at);
      const u = f64x2.mul(t, t);
      const uu = f64x2.mul(u, u);
      const s = f64x2.mul(t, Lanes.quartic(table, u, uu));
      const c = Lanes.quartic(table + 80, u, uu);
      const sinHalf = f64x2.mul(f64x2.add(s, s), c);
      const cosHalf = f64x2.mul(f64x2.sub(c, s), f64x2.add(c, s));

      // (1 + cos θ)/2 = cos²(θ/2), and (1 + sin θ)/2 = ½ + sin(θ/2)·cos(θ/2).
      const lower = v128.load(limit);
      const upper = v128.load(limit, 16);
      const width = f64x2.sub(upper, lower);
      const first = f64x2.add(lower, f64x2.mul(width, f64x2.mul(cosHalf, cosHalf)));
      const second = f64x2.add(lower, f64x2.mul(width, f64x2.add(half, f64x2.mul(sinHalf, cosHalf))));
      Lanes.store(cosines + at, f64x2.pmin(first, upper), at + 8 < row);
      Lanes.store(sines + at, Lanes.clamp(second, lower, upper), at + 8 < row);
    }
  }
}
