// What is said of Mutagen's sessions, from a stand-in that prints their list. test/system runs the real program.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ctxstore } from '../support/drive.js';
import { scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';

const session = (identifier, path, more) => ({
  identifier,
  name: 'workgraph',
  paused: false,
  status: 'watching',
  alpha: { protocol: 'local', path },
  beta: { protocol: 'ssh', host: 'vps', path: '~/elsewhere' },
  ...more,
});

/** With no sessions, the daemon does not answer. */
async function printed(project, command, sessions) {
  const PATH = scratchFolder();
  const script = sessions ? `echo '${JSON.stringify(sessions)}'` : 'exit 1';
  writeFileSync(join(PATH, 'mutagen'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return (await ctxstore({ ...project, env: { ...project.env, PATH } }, [command])).stdout;
}

async function linkedToServer() {
  const blog = scratchProject();
  await ctxstore(blog, ['init', '--mutagen', 'vps:~/.ctxstore']);
  const folder = join(blog.home, '.ctxstore/synced/vps');
  writeFiles(folder, { '.workgraph/config.yaml': '', 'mutagen.yml.lock': '' });
  return { blog, copy: join(folder, '.workgraph') };
}

test('advice names a session by its identifier when other projects have one of the same name', async () => {
  const [blog, shop] = [scratchProject(), scratchProject()];
  const halted = session('sync_blog', blog.store, { status: 'halted-on-root-emptied' });
  expect(await printed(blog, 'doctor', [halted])).toContain('`mutagen sync reset workgraph`');
  const both = [halted, session('sync_shop', shop.store)];
  expect(await printed(blog, 'doctor', both)).toContain('`mutagen sync reset sync_blog`');
  expect(await printed(shop, 'doctor', both)).toContain('No problems');
});

test.each(['doctor', 'status'])('%s says when a linked store is not being synced', async (command) => {
  const { blog, copy } = await linkedToServer();
  const withCopy = (more) =>
    printed(blog, command, [session('sync_blog', blog.store), session('sync_vps', copy, more)]);
  expect(await withCopy()).not.toMatch(/mutagen/i);
  expect(await withCopy({ paused: true })).toMatch(/"vps" may be out of date.*`mutagen sync resume sync_vps`/);
  expect(await withCopy({ conflicts: [{ root: 'decisions/D1.md' }] })).toContain('`mutagen sync list -l sync_vps`');
  expect(await printed(blog, command)).toContain('`mutagen daemon start`');
});
