import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runImport } from '../../src/operations/import/run.ts';
import { OpenStore } from '../../src/operations/open-store.ts';
import { Session } from '../../src/operations/session.ts';
import { scratchProject, writeFiles } from '../support/scratch.js';

/** A project that holds `sources`, with `store` in its store, and the import as a person runs it. */
export function importing(sources = {}, store = {}) {
  const project = scratchProject(store);
  writeFiles(project.root, sources);
  const opened = new OpenStore({ cwd: project.root, env: project.env });
  onTestFinished(() => opened.close());
  const terminal = { progress() {} };
  const sessions = {
    person: new Session(opened, { caller: 'person', terminal }),
    agent: new Session(opened, { caller: 'agent' }),
  };
  const record = (id) => opened.workgraph.graph.find(id);
  return {
    ...project,
    session: sessions.person,
    async run(path = '.', { caller = 'person', ...options } = {}) {
      await opened.workgraph.refresh();
      return runImport({ path, ...options }, sessions[caller]);
    },
    record,
    body: (id) => opened.workgraph.body(record(id)).trim(),
    all: (kind) => opened.workgraph.graph.all(kind),
    writeSources: (files) => writeFiles(project.root, files),
    edit: (id, change) => project.write({ [record(id).key]: change(project.read(record(id).key)) }),
  };
}

/** The ids with that action, each once. */
export function idsThat(action, report) {
  return [...new Set(report.records.filter((each) => each.action === action).map(({ id }) => id))];
}

export function reasonsFor(source, report) {
  return report.skipped.flatMap((each) => (each.source === source ? each.reason : [])).join('\n');
}

/** Every file under a folder with its bytes, apart from the store's locks. */
export function contentsOf(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => !path.includes('.local'));
  const files = paths.filter((path) => statSync(join(folder, path)).isFile()).sort();
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), 'base64')]));
}

export function nygard(number, title, status, decision = `We will do: ${title}.`) {
  return `# ${number}. ${title}\n\nDate: 2024-03-0${number % 9 || 1}\n\n## Status\n\n${status}\n\n## Context\n\nSome history.\n\n## Decision\n\n${decision}\n\n## Consequences\n\nSome cost.\n`;
}
