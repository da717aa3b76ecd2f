import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import fastGlob from 'fast-glob';
import type { Graph } from '../../graph/graph.ts';
import { keyName } from '../../markdown/key-spelling.ts';
import { withLineFeeds } from '../../markdown/lines.ts';
import { findLinks } from '../../markdown/links.ts';
import { proseOf } from '../../markdown/prose.ts';
import { type Edge, edgesOf } from '../../model/edges.ts';
import { bare } from '../../model/ids.ts';
import type { Problem } from '../../model/problems.ts';
import type { Task, Topic, WorkRecord } from '../../model/records.ts';
import type { Place } from '../../store/place.ts';
import type { Workgraph } from '../../store/workgraph.ts';

export function warning(record: WorkRecord, code: string, message: string): Problem {
  return { key: record.key, severity: 'warning', code, message };
}

export function findDeadLinks(workgraph: Workgraph, record: WorkRecord): Problem[] {
  const { graph } = workgraph;
  const isDead = ({ kind, target }: Edge): boolean =>
    kind !== 'topic' &&
    kind !== 'related' &&
    !graph.resolve(record, target) &&
    !(kind === 'link' && graph.hasTopic(bare(target)));
  return edgesOf(record)
    .filter(isDead)
    .map((edge) => ({
      ...warning(record, 'dead-link', deadLinkMessage(graph, edge)),
      line: findLine(workgraph, edge),
    }));
}

/** The line of the link, or of the key that holds the reference. A turn's parent comes from its path, and has none. */
function findLine(workgraph: Workgraph, { kind, source, target }: Edge): number | undefined {
  const lines = proseOf(withLineFeeds(workgraph.text(source.key))).split('\n');
  const holds = (line: string): boolean =>
    kind === 'link' ? findLinks(source.key, line).includes(target) : keyName(line.split(':')[0] ?? '') === kind;
  return lines.findIndex(holds) + 1 || undefined;
}

/** Sources outside the project may be on another machine, so only the project's own are checked. */
export function findMissingSources(place: Place, record: Task | Topic): Problem[] {
  if (record.scope === 'global') return [];
  const isMissing = (source: string): boolean =>
    !/^(?:[/~]|\w+:)/.test(source) &&
    !existsSync(resolve(place.checkout, source)) &&
    filesMatching(place, [source]).length === 0;
  return record.sources
    .filter(isMissing)
    .map((source) =>
      warning(record, 'missing-source', `Missing source ${source}. Sources are relative to the project's root.`),
    );
}

/** The project's files that these globs match. A pattern with no slash matches at any depth. */
export function filesMatching(place: Place, patterns: readonly string[]): string[] {
  const globs = patterns.filter((pattern) => fastGlob.isDynamicPattern(pattern) && !/^(?:[/~]|\.\.)/.test(pattern));
  const options = {
    cwd: place.checkout,
    dot: true,
    baseNameMatch: true,
    followSymbolicLinks: false,
    suppressErrors: true,
  };
  return fastGlob.sync(globs, { ...options, ignore: ['**/node_modules', '**/.git', '.workgraph'] }).sort();
}

function deadLinkMessage(graph: Graph, { kind, source, target }: Edge): string {
  const reference = kind === 'link' ? `The link to ${target}` : `${kind}: ${target}`;
  const aliased = graph.findByAlias(target);
  if (aliased) return `${reference} names only an alias. Write [[${bare(aliased.id)}|${target}]].`;
  return source.refs[target] && graph.find(target)
    ? `${reference} is pinned to a record that is not here; the present ${target} is another. Wait for the sync, or delete the pin from refs.`
    : `${reference} names no record that can be read. Correct it, or mend or restore that record.`;
}
