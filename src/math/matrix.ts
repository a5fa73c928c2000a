/** One row per case, stored row after row. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float32Array(rows * columns) };
}

/** A view of one row. */
export function rowOf(matrix: Matrix, row: number): Float32Array {
  const { values, columns } = matrix;
  // A view of a short array costs far more than its arithmetic does.
  return values.length === columns && row === 0
    ? values
    : values.subarray(row * columns, (row + 1) * columns);
}

/** A view of the rows from `start` up to `end`, or up to the last. */
export function rowsBetween({ rows, columns, values }: Matrix, start: number, end: number): Matrix {
  return {
    rows: Math.min(end, rows) - start,
    columns,
    values: values.subarray(start * columns, end * columns),
  };
}

/** A copy of the given rows, in the given order. */
export function takeRows(
  matrix: Matrix,
  rows: ArrayLike<number>,
  values: Float32Array = new Float32Array(rows.length * matrix.columns),
): Matrix {
  for (let i = 0; i < rows.length; i++) values.set(rowOf(matrix, rows[i]), i * matrix.columns);
  return { rows: rows.length, columns: matrix.columns, values };
}

/** The matrices side by side. If they are several, they are copied into the `room`, where that is given. */
export function joinColumns(parts: readonly Matrix[], room?: Float32Array): Matrix {
  if (parts.length === 1) return parts[0];
  const [{ rows }] = parts;
  const columns = parts.reduce((sum, part) => sum + part.columns, 0);
  const joined = room ? { rows, columns, values: room.subarray(0, rows * columns) } : zeros(rows, columns);
  let offset = 0;
  for (const part of parts) {
    for (let i = 0; i < part.rows; i++) joined.values.set(rowOf(part, i), i * joined.columns + offset);
    offset += part.columns;
  }
  return joined;
}

/** The whole numbers from `start` up to, but not including, `end`. */
export function range(start: number, end: number): Int32Array {
  const numbers = new Int32Array(end - start);
  for (let i = 0; i < numbers.length; i++) numbers[i] = start + i;
  return numbers;
}

/** Views of the cases in even pieces of at most `most`. */
export function pieces(cases: Int32Array, most: number): Int32Array[] {
  const count = Math.ceil(cases.length / most);
  const edge = (k: number): number => Math.floor((k * cases.length) / count);
  return Array.from({ length: count }, (_, k) => cases.subarray(edge(k), edge(k + 1)));
}

/** At most `most` case numbers, spread evenly over `count` cases. */
export function spreadCases(count: number, most: number): Int32Array {
  const size = Math.min(count, most);
  return Int32Array.from({ length: size }, (_, i) => Math.floor((i * count) / size));
}

/** The matrices one below another. */
export function joinRows(parts: readonly Matrix[]): Matrix {
  const joined = zeros(
    parts.reduce((sum, { rows }) => sum + rows, 0),
    parts[0].columns,
  );
  let at = 0;
  for (const { values } of parts) {
    joined.values.set(values, at);
    at += values.length;
  }
  return joined;
}

export function mapRows<T>(matrix: Matrix, read: (row: Float32Array) => T): T[] {
  // For a single row, making a view would cost more than a prediction.
  if (matrix.rows === 1) return [read(matrix.values)];
  const results: T[] = [];
  for (let i = 0; i < matrix.rows; i++) results.push(read(rowOf(matrix, i)));
  return results;
}
