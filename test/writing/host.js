import { readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { onTestFinished } from 'vitest';
import { findPlace } from '../../src/store/place.ts';
import { Workgraph } from '../../src/store/workgraph.ts';
import { withWriter } from '../../src/store/write/writer.ts';
import { scratchProject } from '../support/scratch.js';

/** One machine's copy of a store, driven beneath the operations. */
export function scratchHost(name = 'mac', files = {}) {
  return hostOf(scratchProject(files, { host: name }));
}

export function hostOf(project, cwd = project.root) {
  const place = findPlace({ cwd, env: project.env });
  const host = {
    ...project,
    place,
    workgraph: new Workgraph(place),
    /** Forgets what is in memory, as a new process would. */
    restart() {
      host.workgraph.close();
      host.workgraph = new Workgraph(place);
    },
    put: project.write,
    write: (change, scope = 'project') => withWriter(host.workgraph, scope, change),
    find: (id) => host.workgraph.graph.find(id),
    task: (title, keys = {}, parent = undefined) =>
      host.write((writer) =>
        writer.createTask({ keys: { title, ...keys }, body: '', parent: parent && host.find(parent) }),
      ),
    decision: (title, keys = {}, body = 'Because.') =>
      host.write((writer) => writer.createDecision({ keys: { title, ...keys }, body })),
    edit: (id, change) => host.write((writer) => writer.edit(host.find(id), change)),
    files: () => filesIn(project.store),
  };
  onTestFinished(() => host.workgraph.close());
  return host;
}

/** Every file of a store that a sync would carry, by its path. Latin-1 keeps any bytes. */
export function filesIn(store) {
  const paths = readdirSync(store, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(store, join(entry.parentPath, entry.name)))
    .filter((path) => !path.startsWith('.local/'));
  return Object.fromEntries(paths.sort().map((path) => [path, readFileSync(join(store, path), 'latin1')]));
}
