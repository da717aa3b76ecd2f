export interface Point {
  x: number;
  y: number;
}

/** The room that a node needs with its label. */
const CELL = { x: 170, y: 72 };
/** Cells of room for each node, so that the lines between them can be followed. A small canvas gives fewer. */
const CELLS_A_NODE = { least: 1.25, most: 2.4 };
const MAX_ROUNDS = 200;

/**
 * A force layout treats nodes as dots and ignores the canvas. This stretches its points to the canvas's shape, then
 * moves them apart until their labels no longer overlap.
 */
export function spread(points: readonly Point[], canvas: Point): void {
  const aspect = canvas.x / canvas.y;
  const needed = points.length * CELL.x * CELL.y;
  const area = Math.max(needed * CELLS_A_NODE.least, Math.min(needed * CELLS_A_NODE.most, canvas.x * canvas.y));
  const height = Math.sqrt(area / aspect);
  stretch(points, 'x', height * aspect - CELL.x);
  stretch(points, 'y', height - CELL.y);
  const pairs = points.flatMap((a, at) => points.slice(at + 1).map((b) => [a, b] as const));
  for (let round = 0; round < MAX_ROUNDS; round++) {
    if (pairs.filter(([a, b]) => part(a, b)).length === 0) return;
  }
}

function stretch(points: readonly Point[], axis: keyof Point, length: number): void {
  const values = points.map((point) => point[axis]);
  const least = Math.min(...values);
  const extent = Math.max(CELL[axis], Math.max(...values) - least);
  for (const point of points) point[axis] = ((point[axis] - least) / extent) * length;
}

/** Moves two points the shorter way out of each other's cells. False if they were clear already. */
function part(a: Point, b: Point): boolean {
  const overlap = (axis: keyof Point): number => CELL[axis] - Math.abs(a[axis] - b[axis]);
  const axis = overlap('x') < overlap('y') ? 'x' : 'y';
  if (overlap(axis) < 1) return false;
  const step = (overlap(axis) / 2) * (a[axis] < b[axis] ? 1 : -1);
  a[axis] -= step;
  b[axis] += step;
  return true;
}
