import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { inIdOrder } from '../../src/graph/graph.ts';
import { findPlace } from '../../src/store/place.ts';
import { stateFolder } from '../../src/store/state-folder.ts';
import { Workgraph } from '../../src/store/workgraph.ts';

/** Elsewhere, a workgraph that is asked to watch sweeps. */
export const CAN_WATCH = process.platform === 'linux';

export function placeOf(project, env = {}) {
  return findPlace({ root: project.root, cwd: project.root, env: { ...project.env, ...env } });
}

/** A refreshed workgraph. One that is to watch has set its watches, which takes a second refresh. */
export async function openWorkgraph(project, { env, ...options } = {}) {
  const workgraph = new Workgraph(placeOf(project, env), options);
  onTestFinished(() => workgraph.close());
  await workgraph.refresh();
  if (options.watch) await workgraph.refresh();
  return workgraph;
}

export function cacheFolder(project) {
  return join(stateFolder(placeOf(project), 'project'), 'cache');
}

export function idsFor(workgraph, query) {
  return workgraph.search.search(query).map((record) => record.id);
}

export function problemCodes(workgraph) {
  return Object.fromEntries(workgraph.problems().map(({ key, code }) => [key, code]));
}

export function listTree(folder) {
  return readdirSync(folder, { recursive: true }).sort();
}

/** Until files that were just written are old enough for their stamps to be trusted. */
export function settle() {
  return new Promise((resolve) => setTimeout(resolve, 80));
}

const ROLES = ['record', 'log', 'attachment', 'claims', 'now', 'vocabulary', 'config', 'conflict-copy', 'stray'];

/** Everything that a workgraph can be asked, as plain data. */
export function answersOf(workgraph, queries) {
  const { graph, search } = workgraph;
  const records = inIdOrder(graph.records());
  return {
    records,
    backlinks: records.map((record) => inIdOrder(graph.edgesTo(record).map((edge) => edge.source))),
    filesOfTasks: graph.all('task').map((task) => workgraph.filesOf(task)),
    files: ROLES.map((role) => workgraph.files(role)),
    problems: workgraph.problems(),
    config: workgraph.config,
    vocabulary: workgraph.vocabulary,
    found: queries.map((query) => idsFor(workgraph, query)),
    contexts: queries.map((query) => search.findContext({ query, hosts: new Set() })),
  };
}
