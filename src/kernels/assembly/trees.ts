// Grows one regression tree on histograms, best leaf first, as LightGBM does (Ke et al., 2017), and runs stored trees.
// A bin holds its gradient, hessian and count as whole numbers, so sums and differences of histograms are exact.

/** Categories are ordered into this many buckets by their mean gradient, and then split like a number. */
const BUCKETS = 32;
/** A category's mean gradient is shrunk as if it had this many more cases. */
const CATEGORY_PRIOR = 10;

@unmanaged
class Job {
  /** The bins as u16, and their groups, as `Binned` describes them. `rows` is the number of all cases. */
  byCase: usize;
  byFeature: usize;
  groups: usize;
  rows: i32;
  /** Per feature: its first bin, the number of its bins before the last one for missing values, and 1 if categorical. */
  features: usize;
  featureCount: i32;
  binCount: i32;
  /** The cases to learn from, which end up sorted by leaf, and room for as many. */
  cases: usize;
  spare: usize;
  caseCount: i32;
  /** Per case: its gradient and hessian as f64, and room for them as a bin's four whole numbers. */
  derivatives: usize;
  quantised: usize;
  /** Room for a histogram per leaf and one of buckets, the nodes, and each node's set of categories. */
  histograms: usize;
  nodes: usize;
  sets: usize;
  setWords: i32;
  mostLeaves: i32;
  fewestCases: i32;
  /** How many features each node tries, and whether at one random threshold each. */
  featuresTried: i32;
  randomThresholds: i32;
  random: u32;
  /** The L2 penalty, and the gain that noise gives a split for each degree of freedom, in quantised units. */
  penalty: f32;
  noise: f32;

  @inline below(count: i32): i32 {
    this.random ^= this.random << 13;
    this.random ^= this.random >> 17;
    this.random ^= this.random << 5;
    return <i32>((<u64>this.random * <u64>count) >> 32);
  }

  @inline node(index: i32): Node {
    return changetype<Node>(this.nodes + 64 * index);
  }
}

@unmanaged
class Node {
  sums: v128;
  /** Those of the left side of its best split. */
  leftSums: v128;
  gain: f32;
  /** Its cases begin here in the job's list. */
  start: i32;
  /** Its left child, which the right one follows, or 0 for a leaf. */
  child: i32;
  feature: i32;
  /** The last bin or bucket that goes left, and whether missing values do. */
  bin: i32;
  missingLeft: i32;
  histogram: usize;
  /** The Newton step. */
  value: f32;

  @inline get count(): i32 {
    return i32x4.extract_lane(this.sums, 2);
  }
}

class Sums {
  @inline static score(sums: v128, penalty: f32): f32 {
    const gradient = <f32>i32x4.extract_lane(sums, 0);
    return (gradient * gradient) / (<f32>i32x4.extract_lane(sums, 1) + penalty);
  }

  @inline static ratio(sums: v128, prior: f32): f32 {
    return <f32>i32x4.extract_lane(sums, 0) / (<f32>i32x4.extract_lane(sums, 1) + prior);
  }
}

/** Grows a tree and returns its number of nodes. `penalty` is the L2 penalty on a leaf's value. */
export function grow(job: Job, penalty: f64): i32 {
  let gradients: f64 = 0;
  let hessians: f64 = 0;
  let squares: f64 = 0;
  for (let k = 0; k < job.caseCount; k++) {
    const at = job.derivatives + 16 * load<i32>(job.cases + 4 * k);
    gradients += abs(load<f64>(at));
    squares += load<f64>(at) * load<f64>(at);
    hessians += load<f64>(at, 8);
  }
  const gradientScale = <f64>(1 << 30) / max(gradients, 1e-30);
  const hessianScale = <f64>(1 << 30) / max(hessians, 1e-30);
  const scales = f64x2(gradientScale, hessianScale);
  let sums = i32x4.splat(0);
  for (let k = 0; k < job.caseCount; k++) {
    const at = 16 * load<i32>(job.cases + 4 * k);
    const whole = i32x4.trunc_sat_f64x2_s_zero(
      f64x2.nearest(f64x2.mul(v128.load(job.derivatives + at), scales)),
    );
    v128.store(job.quantised + at, i32x4.replace_lane(whole, 2, 1));
    sums = i32x4.add(sums, i32x4.replace_lane(whole, 2, 1));
  }
  job.penalty = <f32>max(penalty * hessianScale, 1);
  job.noise = <f32>((squares * gradientScale * gradientScale) / <f64>(1 << 30));

  const root = job.node(0);
  open(root, sums, 0, job.histograms);
  fill(job, root);
  findSplit(job, root);
  let count = 1;
  for (let leaves = 1; leaves < job.mostLeaves; leaves++) {
    let best = -1;
    let gain: f32 = 0;
    for (let k = 0; k < count; k++) {
      if (job.node(k).child === 0 && job.node(k).gain > gain) {
        best = k;
        gain = job.node(k).gain;
      }
    }
    if (best < 0) break;
    split(job, best, count, job.histograms + 16 * <usize>job.binCount * leaves, leaves + 1 < job.mostLeaves);
    count += 2;
  }
  for (let k = 0; k < count; k++)
    job.node(k).value = <f32>((-Sums.ratio(job.node(k).sums, job.penalty) * hessianScale) / gradientScale);
  return count;
}

function open(node: Node, sums: v128, start: i32, histogram: usize): void {
  node.sums = sums;
  node.start = start;
  node.histogram = histogram;
  node.child = 0;
  node.gain = 0;
}

function fill(job: Job, node: Node): void {
  memory.fill(node.histogram, 0, 16 * job.binCount);
  for (let group = job.groups; load<i32>(group) < job.featureCount; group += 4)
    fillGroup(job, node, load<i32>(group), load<i32>(group, 4));
}

function fillGroup(job: Job, node: Node, first: i32, end: i32): void {
  const histogram = node.histogram + 16 * load<i32>(job.features + 12 * first);
  const stride = <usize>(2 * job.featureCount);
  const width = <usize>(2 * (end - first));
  const bins = job.byCase + 2 * first;
  const quantised = job.quantised;
  for (let at = job.cases + 4 * node.start, stop = at + 4 * node.count; at < stop; at += 4) {
    const index = <usize>load<i32>(at);
    const own = v128.load(quantised + 16 * index);
    let row = bins + stride * index;
    const last = row + width;
    for (; row + 8 <= last; row += 8) {
      const a = histogram + 16 * <usize>load<u16>(row);
      const b = histogram + 16 * <usize>load<u16>(row, 2);
      const c = histogram + 16 * <usize>load<u16>(row, 4);
      const d = histogram + 16 * <usize>load<u16>(row, 6);
      v128.store(a, i32x4.add(v128.load(a), own));
      v128.store(b, i32x4.add(v128.load(b), own));
      v128.store(c, i32x4.add(v128.load(c), own));
      v128.store(d, i32x4.add(v128.load(d), own));
    }
    for (; row < last; row += 2) {
      const bin = histogram + 16 * <usize>load<u16>(row);
      v128.store(bin, i32x4.add(v128.load(bin), own));
    }
  }
}

function findSplit(job: Job, node: Node): void {
  if (node.count < 2 * job.fewestCases) return;
  let wanted = job.featuresTried;
  for (let feature = 0; wanted > 0; feature++) {
    // Selection sampling: every set of features is equally likely.
    if (job.below(job.featureCount - feature) >= wanted) continue;
    wanted--;
    const info = job.features + 12 * feature;
    const bins = node.histogram + 16 * load<i32>(info);
    const count = load<i32>(info, 4);
    if (load<i32>(info, 8)) {
      // Ordering the categories by their gradients fits noise, whose expected gain is taken off.
      const present = bucket(job, node, bins, count, 0);
      const chance = job.noise * max<f32>(0, 0.64 * <f32>present - 3);
      scan(job, node, feature, bucketsOf(job), BUCKETS, 0, chance);
      continue;
    }
    scan(job, node, feature, bins, count, 0, 0);
    if (load<i32>(bins + 16 * count, 8) > 0) scan(job, node, feature, bins, count, 1, 0);
  }
}

function bucketsOf(job: Job): usize {
  return job.histograms + 16 * <usize>job.binCount * job.mostLeaves;
}

/** Tries each threshold among `count` bins, and keeps the node's best split. */
function scan(
  job: Job,
  node: Node,
  feature: i32,
  bins: usize,
  count: i32,
  missingLeft: i32,
  chance: f32,
): void {
  const sums = node.sums;
  const penalty = job.penalty;
  const most = node.count - job.fewestCases;
  const random = job.randomThresholds;
  const fewest = job.fewestCases + (random ? job.below(most - job.fewestCases + 1) : 0);
  const before = Sums.score(sums, penalty) + chance;
  let best = before + node.gain;
  let left = missingLeft ? v128.load(bins + 16 * count) : i32x4.splat(0);
  for (let bin = 0; bin < count; bin++) {
    const own = v128.load(bins + 16 * bin);
    if (i32x4.extract_lane(own, 2) === 0) continue;
    left = i32x4.add(left, own);
    const cases = i32x4.extract_lane(left, 2);
    if (cases < fewest) continue;
    if (cases > most) return;
    const score = Sums.score(left, penalty) + Sums.score(i32x4.sub(sums, left), penalty);
    if (score > best) {
      best = score;
      node.gain = score - before;
      node.feature = feature;
      node.bin = bin;
      node.missingLeft = missingLeft;
      node.leftSums = left;
    }
    if (random) return;
  }
}

/**
 * Sums a feature's categories, and its missing values, into buckets, and returns how many are present. Given a `set`,
 * it marks there the categories on the side of the node's split that missing and unseen ones do not take.
 */
function bucket(job: Job, node: Node, bins: usize, count: i32, set: usize): i32 {
  const prior = job.penalty + (<f32>CATEGORY_PRIOR * <f32>i32x4.extract_lane(node.sums, 1)) / <f32>node.count;
  const centre = Sums.ratio(node.sums, job.penalty);
  let least: f32 = Infinity;
  let most: f32 = -Infinity;
  let present = 0;
  for (let c = 0; c <= count; c++) {
    const own = v128.load(bins + 16 * c);
    if (i32x4.extract_lane(own, 2) === 0) continue;
    const ratio = shrunk(own, prior, centre);
    least = min(least, ratio);
    most = max(most, ratio);
    present++;
  }
  const rate: f32 = most > least ? (<f32>BUCKETS - 0.5) / (most - least) : 0;
  const buckets = bucketsOf(job);
  memory.fill(buckets, 0, 16 * BUCKETS);
  for (let c = count; c >= 0; c--) {
    const own = v128.load(bins + 16 * c);
    if (i32x4.extract_lane(own, 2) === 0) continue;
    const place = <i32>((shrunk(own, prior, centre) - least) * rate);
    v128.store(buckets + 16 * place, i32x4.add(v128.load(buckets + 16 * place), own));
    if (!set) continue;
    const goesLeft = <i32>(place <= node.bin);
    if (c === count) node.missingLeft = goesLeft;
    else if (goesLeft !== node.missingLeft)
      store<u8>(set + (c >> 3), load<u8>(set + (c >> 3)) | ((<u8>1) << (<u8>(c & 7))));
  }
  return present;
}

function shrunk(sums: v128, prior: f32, centre: f32): f32 {
  return (<f32>i32x4.extract_lane(sums, 0) + prior * centre) / (<f32>i32x4.extract_lane(sums, 1) + prior);
}

/** Gives a leaf two children. The smaller sums its cases, and the larger has the rest of its parent's histogram. */
function split(job: Job, index: i32, child: i32, histogram: usize, goesOn: bool): void {
  const node = job.node(index);
  const info = job.features + 12 * node.feature;
  const first = load<i32>(info);
  const count = load<i32>(info, 4);
  const leftCount = i32x4.extract_lane(node.leftSums, 2);
  const set = load<i32>(info, 8) ? job.sets + 4 * job.setWords * index : 0;
  // Without missing values here, later ones follow most of the cases.
  if (load<i32>(node.histogram + 16 * (first + count), 8) === 0)
    node.missingLeft = <i32>(2 * leftCount > node.count);
  if (set) {
    memory.fill(set, 0, 4 * job.setWords);
    bucket(job, node, node.histogram + 16 * first, count, set);
  }

  const start = job.cases + 4 * node.start;
  const column = job.byFeature + 2 * <usize>job.rows * node.feature;
  const missingLeft = node.missingLeft;
  const last = node.bin;
  let left = start;
  let right = job.spare;
  for (let at = start, end = start + 4 * node.count; at < end; at += 4) {
    const own = load<i32>(at);
    const bin = <i32>load<u16>(column + 2 * own);
    const goesLeft = set
      ? ((<i32>load<u8>(set + (bin >> 3)) >> (bin & 7)) & 1) ^ missingLeft
      : <i32>(bin <= last) | (<i32>(bin === count) & missingLeft);
    store<i32>(left, own);
    store<i32>(right, own);
    left += 4 * goesLeft;
    right += 4 - 4 * goesLeft;
  }
  memory.copy(left, job.spare, right - job.spare);

  const leftIsSmaller = 2 * leftCount < node.count;
  const smaller = job.node(child + <i32>!leftIsSmaller);
  const larger = job.node(child + <i32>leftIsSmaller);
  node.child = child;
  open(job.node(child), node.leftSums, node.start, 0);
  open(job.node(child + 1), i32x4.sub(node.sums, node.leftSums), node.start + leftCount, 0);
  if (!goesOn || larger.count < 2 * job.fewestCases) return;
  smaller.histogram = histogram;
  larger.histogram = node.histogram;
  fill(job, smaller);
  for (let at: usize = 0, end = <usize>(16 * job.binCount), whole = node.histogram; at < end; at += 16)
    v128.store(whole + at, i32x4.sub(v128.load(whole + at), v128.load(histogram + at)));
  findSplit(job, smaller);
  findSplit(job, larger);
}

/**
 * Adds each tree's leaf to one of the `outputCount` f64 sums of each row of f32. A node is three numbers: its feature
 * × 4, plus 2 for a set of categories and 1 if missing values go left; the distance to its left child, or 0 for a
 * leaf; and as f32 its threshold, the place of its set, or its value. A set is its size in words, and then its bits.
 */
export function predict(
  nodes: usize,
  sets: usize,
  trees: usize,
  treeCount: i32,
  rows: usize,
  rowCount: i32,
  width: i32,
  sums: usize,
  outputCount: i32,
): void {
  if (treeCount === 0 || rowCount === 0) return;
  const last = ((<u64>(treeCount - 1)) << 32) | <u64>(rowCount - 1);
  // Four descents run at once, since each step waits for the one before it. The last fills any spare places.
  let first: u64 = 0;
  while (first <= last) {
    const second = min(Descent.next(first, rowCount), last);
    const third = min(Descent.next(second, rowCount), last);
    const fourth = min(Descent.next(third, rowCount), last);
    const rowA = rows + 4 * width * <i32>first;
    const rowB = rows + 4 * width * <i32>second;
    const rowC = rows + 4 * width * <i32>third;
    const rowD = rows + 4 * width * <i32>fourth;
    let a = nodes + 12 * load<i32>(Descent.tree(first, trees));
    let b = nodes + 12 * load<i32>(Descent.tree(second, trees));
    let c = nodes + 12 * load<i32>(Descent.tree(third, trees));
    let d = nodes + 12 * load<i32>(Descent.tree(fourth, trees));
    while (load<i32>(a, 4) | load<i32>(b, 4) | load<i32>(c, 4) | load<i32>(d, 4)) {
      a = Descent.step(a, rowA, sets);
      b = Descent.step(b, rowB, sets);
      c = Descent.step(c, rowC, sets);
      d = Descent.step(d, rowD, sets);
    }
    Descent.add(a, first, trees, sums, outputCount);
    if (second > first) Descent.add(b, second, trees, sums, outputCount);
    if (third > second) Descent.add(c, third, trees, sums, outputCount);
    if (fourth > third) Descent.add(d, fourth, trees, sums, outputCount);
    first = Descent.next(fourth, rowCount);
  }
}

/** One row's way down one tree. Its high half numbers the tree, and its low half the row. */
class Descent {
  @inline static next(descent: u64, rowCount: i32): u64 {
    return <i32>descent + 1 < rowCount ? descent + 1 : ((descent >> 32) + 1) << 32;
  }

  @inline static tree(descent: u64, trees: usize): usize {
    return trees + 8 * <i32>(descent >> 32);
  }

  /** The child that the row goes to. A leaf stays where it is. */
  @inline static step(node: usize, row: usize, sets: usize): usize {
    const child = load<i32>(node, 4);
    const mask = -(<i32>(child !== 0));
    const code = load<i32>(node) & mask;
    const value = load<f32>(row + (code & ~3));
    // biome-ignore lint/suspicious/noGlobalIsNan: in AssemblyScript this is the instruction.
    let goesLeft = <i32>(value <= load<f32>(node, 8)) | (<i32>isNaN<f32>(value) & code);
    if (code & 2) {
      const set = sets + 4 * <i32>load<f32>(node, 8);
      const category = <i32>value;
      const isKnown = value >= 0 && category >> 5 < load<i32>(set);
      goesLeft = ((isKnown ? load<i32>(set + 4 * (category >> 5), 4) >> category : 0) ^ code) & 1;
    }
    return node + ((12 * (child + 1 - goesLeft)) & mask);
  }

  @inline static add(leaf: usize, descent: u64, trees: usize, sums: usize, outputCount: i32): void {
    const sum = sums + 8 * (outputCount * <i32>descent + load<i32>(Descent.tree(descent, trees), 4));
    store<f64>(sum, load<f64>(sum) + <f64>load<f32>(leaf, 8));
  }
}
