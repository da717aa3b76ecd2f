import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

/** An empty folder that is removed when the test ends. */
export function scratchFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'ctxstore-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

/** A project with these files in its store, and a home of its own. Paths are relative to `.workgraph`. */
export function scratchProject(files = {}, { host = 'mac', home = scratchFolder() } = {}) {
  const root = scratchFolder();
  const store = join(root, '.workgraph');
  mkdirSync(store);
  writeFiles(store, files);
  return {
    root,
    store,
    home,
    env: { PATH: process.env.PATH, HOME: home, CTXSTORE_HOST: host },
    write: (more) => writeFiles(store, more),
    read: (path) => readFileSync(join(store, path), 'utf8'),
  };
}

/** A record's text, from its front matter and body. JSON values are valid YAML. */
export function markdown(keys, body = '') {
  const lines = Object.entries(keys).map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`);
  return `---\n${lines.join('')}---\n${body}\n`;
}
