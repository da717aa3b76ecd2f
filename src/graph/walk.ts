/** Everything that one or more steps lead to. It holds `start` only if a cycle leads back there. */
export function reach<Node>(start: Node, step: (node: Node) => Iterable<Node>): Set<Node> {
  const reached = new Set(step(start));
  for (const node of reached) for (const next of step(node)) reached.add(next);
  return reached;
}

/** The shortest way from `from` to `to` by `step`, both ends included. From a node to itself, that is a cycle. */
export function findPath<Node>(from: Node, to: Node, step: (node: Node) => Iterable<Node>): Node[] | undefined {
  const paths = new Map<Node, Node[]>([[from, [from]]]);
  for (const [node, path] of paths) {
    for (const next of step(node)) {
      if (next === to) return [...path, to];
      if (!paths.has(next)) paths.set(next, [...path, next]);
    }
  }
  return undefined;
}

/**
 * Where the steps from a node end: at nodes with no next step, or in cycles that no step leaves. A node with no next
 * step is its own end. Answers are remembered, so asking about every node of a chain takes linear time in all.
 */
export class ChainEnds<Node> {
  readonly #step: (node: Node) => readonly Node[];
  readonly #ends = new Map<Node, ReadonlySet<Node>>();

  constructor(step: (node: Node) => readonly Node[]) {
    this.#step = step;
  }

  of(node: Node): ReadonlySet<Node> {
    if (!this.#ends.has(node)) this.#explore(node);
    return this.#ends.get(node) as ReadonlySet<Node>;
  }

  /** Tarjan's strongly connected components, with an explicit stack because a chain may be thousands long. */
  #explore(start: Node): void {
    const open: Node[] = [];
    const positions = new Map<Node, number>();
    const enter = (node: Node) => {
      const position = open.push(node) - 1;
      positions.set(node, position);
      return { position, lowest: position, unvisited: [...this.#step(node)] };
    };
    const path = [enter(start)];
    for (let frame = path.at(-1); frame; frame = path.at(-1)) {
      const next = frame.unvisited.pop();
      if (next === undefined) {
        path.pop();
        const parent = path.at(-1);
        if (frame.lowest === frame.position) this.#close(open.splice(frame.position));
        else if (parent) parent.lowest = Math.min(parent.lowest, frame.lowest);
      } else if (!this.#ends.has(next)) {
        const position = positions.get(next);
        if (position === undefined) path.push(enter(next));
        else frame.lowest = Math.min(frame.lowest, position);
      }
    }
  }

  /** Every step out of a finished component leads to a node whose ends are known. */
  #close(component: readonly Node[]): void {
    const later = component.flatMap((node) => this.#step(node).flatMap((next) => this.#ends.get(next) ?? []));
    const [only] = later;
    const ends = only && later.length === 1 ? only : new Set(only ? later.flatMap((each) => [...each]) : component);
    for (const node of component) this.#ends.set(node, ends);
  }
}

/** The nodes in their order, but each after all that `before` leads to from it. A cycle is broken where it closes. */
export function withPrerequisitesFirst<Node>(nodes: readonly Node[], before: (node: Node) => readonly Node[]): Node[] {
  const ordered: Node[] = [];
  const seen = new Set<Node>();
  // A stack and not recursion: a chain of dependencies can be as long as the store.
  const stack = nodes.toReversed().map((node) => ({ node, isReady: false }));
  for (let step = stack.pop(); step; step = stack.pop()) {
    if (step.isReady) ordered.push(step.node);
    if (seen.has(step.node)) continue;
    seen.add(step.node);
    stack.push({ node: step.node, isReady: true });
    for (const node of before(step.node).toReversed()) stack.push({ node, isReady: false });
  }
  return ordered;
}
