import { relative, resolve } from 'node:path';
import type { Workgraph } from '../store/workgraph.ts';
import { componentLine, componentsUsedBy } from './components.ts';
import { findRunbookPointer } from './recovery.ts';

const MAX_PATHS = 20;
const MAX_COMPONENTS = 3;

/** The lines that follow a request's decisions: the way to the runbook, and the shared components that its files use. */
export function hintsFor(workgraph: Workgraph, query: string, paths: readonly string[] = []): string[] | undefined {
  const { graph, place } = workgraph;
  const files = paths.slice(0, MAX_PATHS).map((path) => relative(place.checkout, resolve(place.checkout, path)));
  const users = new Map(files.flatMap((path) => componentsUsedBy(workgraph, path).map((topic) => [topic, path])));
  const hints = [
    findRunbookPointer(graph, query) ?? [],
    [...users].slice(0, MAX_COMPONENTS).map(([topic, path]) => componentLine(workgraph, topic, path)),
  ].flat();
  return hints.length > 0 ? hints : undefined;
}
