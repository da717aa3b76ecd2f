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
