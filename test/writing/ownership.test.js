import { chownSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeAtomically } from '../../src/fs/atomic.ts';
import { createStore } from '../../src/store/write/create-store.ts';
import { scratchFolder } from '../support/scratch.js';
import { scratchHost } from './host.js';

const ownerOf = (path) => `${statSync(path).uid}:${statSync(path).gid}`;

test.runIf(process.geteuid?.() === 0)(
  "as root, new files take the store's owner and old ones keep theirs",
  async () => {
    const mac = scratchHost();
    chownSync(mac.store, 1234, 1235);
    createStore(mac.place);
    const task = await mac.task('One');
    await mac.write((writer) => {
      writer.attach(task, 'conf/a.conf', Buffer.from('x'));
      writer.appendLog(task, { kind: 'note', text: 'x' });
      writer.setCurrentTask(task);
    });
    const paths = readdirSync(mac.store, { recursive: true }).map((path) => join(mac.store, path));
    expect(new Set(paths.map(ownerOf))).toEqual(new Set(['1234:1235']));
    chownSync(join(mac.store, task.key), 33, 33);
    await mac.edit('T1', (text) => `${text}More.\n`);
    expect(ownerOf(join(mac.store, task.key))).toBe('33:33');
  },
);

test('a link stays a link, even one that leads nowhere yet', () => {
  const folder = scratchFolder();
  symlinkSync('docs/AGENTS.md', join(folder, 'CLAUDE.md'));
  for (const text of ['one', 'two']) writeAtomically(join(folder, 'CLAUDE.md'), text);
  expect(lstatSync(join(folder, 'CLAUDE.md')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(folder, 'docs/AGENTS.md'), 'utf8')).toBe('two');
  expect(readdirSync(join(folder, 'docs'))).toEqual(['AGENTS.md']);
});
