import { chmodSync, lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { exportAgents } from '../../src/operations/clients/export-agents.ts';
import { setup } from '../../src/operations/clients/setup.ts';
import { dispatch } from '../../src/operations/dispatch.ts';
import { OpenStore } from '../../src/operations/open-store.ts';
import { Session } from '../../src/operations/session.ts';
import { BIN } from '../support/drive.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';

/** A project and a home, with nothing on PATH but `ctxstore`. `files` are relative to the project's root. */
export function machine(files = {}, homeFiles = {}) {
  const project = scratchProject();
  const bin = scratchFolder();
  writeFiles(bin, { ctxstore: `#!/bin/sh\nexec '${process.execPath}' '${BIN}' "$@"\n` });
  chmodSync(join(bin, 'ctxstore'), 0o755);
  writeFiles(project.root, files);
  writeFiles(project.home, homeFiles);
  const env = { ...project.env, PATH: bin };

  async function withSession(use) {
    const store = new OpenStore({ cwd: project.root, env });
    try {
      return await use(new Session(store, { caller: 'person' }));
    } finally {
      store.close();
    }
  }

  return {
    ...project,
    env,
    setup: (input = {}) => withSession((session) => dispatch(setup, input, session)),
    exportAgents: (input = {}) => withSession((session) => dispatch(exportAgents, input, session)),
    withWorkgraph: (use) => withSession(({ workgraph }) => workgraph.refresh().then(() => use(workgraph))),
    files: () => contentsOf(project.root),
    homeFiles: () => contentsOf(project.home),
  };
}

/** Every file outside ctxstore's own folders, with `-> target` for a link. */
function contentsOf(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) => !/^\.(?:workgraph|ctxstore)/.test(name));
  const entries = names.sort().flatMap((name) => {
    const path = join(folder, name);
    if (lstatSync(path).isDirectory()) return [];
    return [[name, lstatSync(path).isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, 'utf8')]];
  });
  return Object.fromEntries(entries);
}
