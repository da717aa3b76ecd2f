import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { conversation } from '../hooks/conversation.js';
import { ctxstore, open } from '../support/drive.js';
import { markdown, scratchProject, writeFiles } from '../support/scratch.js';
import { GUARD } from './support.js';

const FILES = {
  'decisions/D1.md': `${GUARD.replace('---\n', '---\nowner: me # kept\n')}See [[D2]], not \`[[D2]]\`.\n`,
  'decisions/D2.md': markdown({ title: 'Except after an upgrade', refines: ['D1'] }),
};

test.each([
  ['global', 'global:D1'],
  ['infra', 'infra:D2'],
])('a decision moved to %s holds there, and its old id leads to it', async (to, id) => {
  const blog = scratchProject(FILES);
  const infra = scratchProject({ 'decisions/D1.md': '# Theirs\n' }, { home: blog.home });
  await ctxstore(blog, ['link', 'infra', infra.root]);
  const moved = await ctxstore(blog, ['decision', 'move', 'D1', to]);
  expect(moved.stdout).toContain(`D1 now points to ${id}.`);
  expect((await open(blog).call('get_context', { query: 'nginx' })).ids).toEqual([id, 'D2']);
  expect((await ctxstore(blog, ['show', 'D1'])).stdout).toContain(`(superseded by ${id})`);
  for (const project of [blog, infra])
    expect((await conversation(project).shell('systemctl restart nginx')).isRefused).toBe(true);
  const folder = join(to === 'global' ? join(blog.home, '.ctxstore', '.workgraph') : infra.store, 'decisions');
  const text = readFileSync(join(folder, readdirSync(folder).sort().at(-1)), 'utf8');
  expect(text).toMatch(/^owner: me # kept$[\s\S]*^See D2 of \S+, not `\[\[D2\]\]`\.$/m);
  expect((await ctxstore(blog, ['decision', 'move', 'D1', to])).stderr).toContain('D1 is superseded');
  expect((await ctxstore(blog, ['decision', 'move', 'D2', 'nowhere'])).stderr).toContain('global, infra');
  for (const project of [blog, infra]) expect((await ctxstore(project, ['doctor'])).stdout).toContain('No problems');
});

test('init writes one sync of a server’s host-wide store, which every project links', async () => {
  const blog = scratchProject();
  const shop = scratchProject({}, { home: blog.home });
  const copy = join(blog.home, '.ctxstore', 'synced', 'vps');
  const first = await ctxstore(blog, ['init', '--mutagen', 'me@vps.example.com:2222:~/blog', '--link', 'vps']);
  expect(first.stdout).toContain(`mutagen project start -f ${copy}/mutagen.yml`);
  expect(readFileSync(join(copy, 'mutagen.yml'), 'utf8')).toContain(
    'beta: "me@vps.example.com:2222:~/.ctxstore/.workgraph"',
  );
  expect((await ctxstore(shop, ['init', '--mutagen', 'other:~/shop', '--link', 'vps'])).status).toBe(1);
  expect((await ctxstore(shop, ['init', '--mutagen', 'me@vps.example.com:2222:~/.ctxstore'])).status).toBe(0);
  expect(readdirSync(shop.root)).toEqual(['.workgraph']);
  writeFiles(copy, { '.workgraph/decisions/D1.md': GUARD });
  for (const project of [blog, shop])
    expect((await conversation(project).shell('ssh -p 2222 me@vps.example.com systemctl restart nginx')).ids).toEqual([
      'vps:D1',
    ]);
});
