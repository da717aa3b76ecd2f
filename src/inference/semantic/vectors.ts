/** A direction at 8 bits a dimension: a quarter of the memory, and the ranking needs no more. */
export interface Vector {
  readonly values: Int8Array;
  /** The Euclidean length of `values`. */
  readonly norm: number;
}

export function toVector(numbers: readonly number[]): Vector {
  const largest = numbers.reduce((most, each) => Math.max(most, Math.abs(each)), Number.MIN_VALUE);
  return withNorm(Int8Array.from(numbers, (each) => Math.round((each / largest) * 127)));
}

export function withNorm(values: Int8Array): Vector {
  return { values, norm: Math.sqrt(dot(values, values)) || 1 };
}

export function cosine(a: Vector, b: Vector): number {
  return dot(a.values, b.values) / (a.norm * b.norm);
}

/** The inner loop of every search, so it is unrolled and stays in whole numbers. */
function dot(a: Int8Array, b: Int8Array): number {
  const { length } = a;
  let sum = 0;
  let at = 0;
  for (; at + 3 < length; at += 4) {
    const low = (a[at] as number) * (b[at] as number) + (a[at + 1] as number) * (b[at + 1] as number);
    const high = (a[at + 2] as number) * (b[at + 2] as number) + (a[at + 3] as number) * (b[at + 3] as number);
    sum = (sum + low + high) | 0;
  }
  for (; at < length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}
