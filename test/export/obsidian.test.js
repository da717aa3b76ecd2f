import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import fastGlob from 'fast-glob';
import { describe, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import * as atomic from '../../src/fs/atomic.ts';
import { cli } from '../support/drive.js';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { run } from './run.js';

vi.mock('../../src/fs/atomic.ts', { spy: true });

const STORE = {
  'tasks/T1/task.md': markdown(
    { title: 'Move the blog', status: 'active', topics: ['nginx', '인증서'], depends_on: ['T9'], owner: 'ops' },
    '## Goal\nFollow [[D2]], not [[D99]]. <!-- ask first -->\n![the plan](files/img/plan%201.png)',
  ),
  'tasks/T1/1/task.md': '# Copy the files\nSee [the task](../task.md).',
  'tasks/T1/log.mac.md': '- 2026-01-05T09:30:00Z note: tried [[d2]]\n',
  'tasks/T1/files/img/plan 1.png': Buffer.from([0x89, 0, 0xff]),
  'tasks/T1/files/nginx.md': 'Notes on [[nginx]] and [[nothing]].\n',
  'decisions/D1-reload.md': markdown({ title: 'Just reload', topics: ['nginx'] }),
  'decisions/D2-test-first.md': markdown(
    { title: 'Test: first', topics: ['nginx'], supersedes: ['D1'], from: 'T1.1', paths: ['**/*.conf'], uid: 'aaa' },
    'Run `nginx -t`.',
  ),
  'topics/nginx.md': markdown({ title: 'NGINX', aliases: ['프록시'] }, 'The proxy.'),
};

function vaultFor(files = STORE) {
  const project = scratchProject(files);
  const folder = join(scratchFolder(), 'vault');
  const read = (path) => readFileSync(join(folder, path), 'utf8');
  return {
    project,
    folder,
    read,
    properties: (path) => parse(read(path).split(/^---$/m)[1]),
    paths: () => fastGlob.sync('**', { cwd: folder }).sort(),
    update: (input) => run(project, 'export_obsidian', { dir: folder, ...input }),
  };
}

async function exported(files) {
  const vault = vaultFor(files);
  expect((await vault.update()).error).toBeUndefined();
  return vault;
}

describe('the notes', () => {
  test('every link names exactly one file of the vault', async () => {
    const vault = await exported();
    const names = vault.paths().map((path) => basename(path, '.md'));
    const notes = vault.paths().filter((path) => path.endsWith('.md'));
    const targets = notes.flatMap((path) => [...vault.read(path).matchAll(/\[\[([^\]|#]+)/g)].map((match) => match[1]));
    expect(new Set(names).size).toBe(names.length);
    expect([...new Set(targets), 'Workgraph'].sort()).toEqual(names.sort());
  });

  test('a task has its relations, aliases, own keys, turns, attachments and log', async () => {
    const vault = await exported();
    expect(vault.properties('Tasks/T1.md')).toEqual({
      id: 'T1',
      kind: 'task',
      title: 'Move the blog',
      status: 'active',
      aliases: ['T1', 'Move the blog'],
      topics: ['[[nginx]]', '[[인증서]]'],
      depends_on: ['T9'],
      owner: 'ops',
    });
    const note = vault.read('Tasks/T1.md');
    expect(note).toContain('Follow [[D2-test-first|D2]], not D99. <!-- ask first -->\n![[T1-img-plan-1.png|the plan]]');
    expect(note).toContain('## Turns\n- [[T1.1|T1.1 Copy the files (todo)]]');
    expect(note).toContain('## Log\n- 2026-01-05T09:30:00Z note (mac): tried [[D2-test-first|d2]]');
    expect([...readFileSync(join(vault.folder, 'Attachments/T1-img-plan-1.png'))]).toEqual([0x89, 0, 0xff]);
    expect(vault.read('Attachments/T1-nginx.md')).toBe('Notes on [[nginx]] and nothing.\n');
  });

  test('a key that belongs to another kind of record is kept as one of their own', async () => {
    const vault = await exported({
      'tasks/T1/task.md': markdown({ title: 'Wall', aliases: ['fw'], keywords: ['ufw'], imported: { format: 'adr' } }),
      'decisions/D1.md': markdown({ title: 'Rule', aliases: '규칙', related: ['[[t1]]'], sources: ['a.conf'] }),
      'topics/tls.md': markdown({ status: 'draft' }),
    });
    expect(vault.properties('Tasks/T1.md')).toMatchObject({ aliases: ['T1', 'Wall', 'fw'], keywords: ['ufw'] });
    expect(vault.properties('Tasks/T1.md')).not.toHaveProperty('imported');
    expect(vault.properties('Decisions/D1.md')).toMatchObject({
      aliases: ['D1', 'Rule', '규칙'],
      related: ['[[T1|t1]]'],
      sources: ['a.conf'],
    });
    expect(vault.properties('Topics/tls.md').status).toBe('draft');
  });

  test('a name that another file in the vault has too is linked by its path', () => {
    const vault = scratchFolder();
    writeFiles(vault, { '.obsidian/app.json': '{}', 'NGINX.md': 'Mine', '.trash/T1.1.md': 'Deleted' });
    const [blog, shop] = [scratchProject(STORE), scratchProject({ 'tasks/T1/task.md': '# Shop' })];
    const update = (project, folder) => cli(project, ['export', 'obsidian', join(vault, folder)]).stdout;
    const read = (path) => readFileSync(join(vault, 'work/blog', path), 'utf8');
    update(blog, 'work/blog');
    expect(read('Tasks/T1.md')).toContain('- "[[work/blog/Topics/nginx]]"\n  - "[[인증서]]"');
    expect(read('Tasks/T1.1.md')).toContain('See [[T1|the task]]');
    expect(update(shop, 'shop')).toMatch(
      /^! Other files in the vault have the names of Tasks\/T1\.md.*run that one again/m,
    );
    expect(update(blog, 'work/blog')).toMatch(/: 0 created, [1-9] updated, 0 removed, \d unchanged\.\n$/);
    expect(read('Tasks/T1.1.md')).toContain('See [[work/blog/Tasks/T1|the task]]');
    expect(read('Tasks/T1.md')).toMatch(/!\[\[T1-img-plan-1\.png\|[\s\S]*- \[\[T1\.1\|/);
  });

  test('a replaced decision is marked even where only its successor says so', async () => {
    const vault = await exported();
    expect(vault.properties('Decisions/D1-reload.md').status).toBe('superseded');
    expect(vault.read('Decisions/D1-reload.md')).toMatch(
      /> \[!warning] Superseded.*\n> Replaced by \[\[D2-test-first\|/,
    );
    expect(vault.read('Topics/nginx.md')).toMatch(
      /## Retired decisions\n- \[\[D1-reload\|D1 Just reload \(superseded\)]]/,
    );
    expect(vault.read('Decisions/D2-test-first.md')).not.toContain('[!warning]');
  });

  test('a topic has an index note whether or not it has a file', async () => {
    const vault = await exported();
    expect(vault.properties('Topics/nginx.md').aliases).toEqual(['nginx', 'NGINX', '프록시']);
    expect(vault.read('Topics/인증서.md')).toContain('## Tasks\n- [[T1|T1 Move the blog (active)]]');
  });

  test('a pin outranks the id, and one that resolves to nothing is plain text', async () => {
    const vault = await exported({
      'decisions/D1.md': markdown({ uid: 'other' }),
      'decisions/D2.md': markdown({ uid: 'moved' }),
      'decisions/D3.md': markdown({ refines: ['D1', 'D2'], refs: { D1: 'moved', D2: 'gone' } }, '[[D1]] [[D2]]'),
    });
    expect(vault.properties('Decisions/D3.md').refines).toEqual(['[[D2]]', 'D2']);
    expect(vault.read('Decisions/D3.md')).toContain('[[D2|D1]] D2\n');
  });

  test.each([
    ['[[T1#Goal|the goal]]', '[[T1#Goal|the goal]]'],
    ['[[t1]](참고)', '[[T1|t1]](참고)'],
    ['[[#Goal]]', '[[D1#Goal|#Goal]]'],
    ['[[D7|an old rule]] ![[gone.png]]', 'an old rule (D7) gone.png'],
    ['if [[ -f x ]] or [[1,2],[3]]', 'if \\[\\[ -f x ]] or \\[\\[1,2],[3]]'],
    ['`[[t1]]`\n\n    [[ -f x ]]\n\n> ```\n> [[t1]]\n> ```', '`[[t1]]`\n\n    [[ -f x ]]\n\n> ```\n> [[t1]]\n> ```'],
    ['| a |\n|---|\n| [[t1]] [x](../tasks/T1) |', '| a |\n|---|\n| [[T1\\|t1]] [[T1\\|x]] |'],
    ['See [it][a].\n\n[a]: ../tasks/T1/task.md', 'See [[T1|it]].'],
    ['[conf](../../nginx.conf) [web](https://example.com)', 'conf (../../nginx.conf) [web](https://example.com)'],
    ['```sh\nnever closed [[t1]]', '```sh\nnever closed [[t1]]\n```'],
  ])('%j becomes %j', async (typed, expected) => {
    const vault = await exported({ 'tasks/T1/task.md': '', 'decisions/D1.md': markdown({ title: 'x' }, typed) });
    expect(vault.read('Decisions/D1.md').split('# x\n\n')[1]).toBe(`${expected}\n`);
  });

  test('names are safe, and differ in more than case', async () => {
    const topics = ['../../out', 'c#', 'c?', '.hidden', 'workgraph', 'd1', '가'.repeat(200), 'a|b^c'];
    const vault = await exported({
      'decisions/D1.md': markdown({ topics }),
      'decisions/D1-twin.md': markdown({}),
      'decisions/Rule.md': markdown({ topics: ['rule'] }),
    });
    const names = vault.paths().map((path) => basename(path));
    expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(topics.length + 5);
    expect(names.filter((name) => /^\.|[#?|^:]/.test(name) || Buffer.byteLength(name) > 200)).toEqual([]);
    expect(readdirSync(join(vault.folder, '..'))).toEqual(['vault']);
  });

  test('host-wide records come only when asked for', async () => {
    const vault = vaultFor({ 'tasks/T1/task.md': markdown({ topics: ['ssh'] }, 'See [[global:D1]] and [[ssh]].') });
    writeFiles(join(vault.project.home, '.ctxstore/.workgraph'), {
      'decisions/D1.md': markdown({ title: 'Private rule', topics: ['ssh', 'private'] }),
      'topics/ssh.md': 'Private summary',
    });
    await vault.update();
    expect(vault.paths().map(vault.read).join()).not.toMatch(/private/i);
    expect(vault.read('Tasks/T1.md')).toContain('See global:D1 and [[ssh]].');
    await vault.update({ global: true });
    expect(vault.read('Tasks/T1.md')).toContain('See [[global-D1|global:D1]] and [[global-ssh|ssh]].');
  });
});

describe('a second run', () => {
  test('touches nothing when the store is unchanged', async () => {
    const vault = await exported();
    const stamps = () =>
      fastGlob.sync('**', { cwd: vault.folder, dot: true, absolute: true }).map((path) => statSync(path).ino);
    const before = stamps();
    expect((await vault.update()).result).toMatchObject({ created: [], updated: [], removed: [], kept: [] });
    expect(stamps()).toEqual(before);
  });

  test('updates a retitled record in place, and removes a stale note', async () => {
    const vault = await exported();
    vault.project.write({ 'tasks/T1/1/task.md': '# Another title' });
    rmSync(join(vault.project.store, 'decisions/D1-reload.md'));
    expect((await vault.update()).result).toMatchObject({ created: [], removed: ['Decisions/D1-reload.md'] });
    expect(vault.properties('Tasks/T1.1.md').title).toBe('Another title');
    expect(vault.paths()).not.toContain('Decisions/D1-reload.md');
  });

  test('keeps and reports edited notes and files that it did not write, every time', async () => {
    const vault = await exported();
    const mine = ['Tasks/T1.md', 'Decisions/D1-reload.md', 'Tasks/T2.md', 'Tasks/t3.md', 'Tasks/mine.md'];
    writeFiles(vault.folder, Object.fromEntries(mine.map((path) => [path, 'mine'])));
    vault.project.write({ 'tasks/T1/task.md': '# New', 'tasks/T2/task.md': '# Two', 'tasks/T3/task.md': '# Three' });
    rmSync(join(vault.project.store, 'decisions/D1-reload.md'));
    await vault.update();
    const { result, text } = await vault.update();
    expect(result.kept).toEqual([
      { path: 'Decisions/D1-reload.md', reason: 'orphaned' },
      { path: 'Tasks/T1.md', reason: 'edited' },
      { path: 'Tasks/T2.md', reason: 'foreign' },
      { path: 'Tasks/T3.md', reason: 'foreign' },
    ]);
    expect(text).toContain('Tasks/T1.md: edited in the vault');
    expect(mine.map(vault.read)).toEqual(mine.map(() => 'mine'));
    rmSync(join(vault.folder, 'Tasks/T1.md'));
    expect((await vault.update()).result.created).toEqual(['Tasks/T1.md']);
  });

  test('finishes an interrupted run, even if the store has changed again', async () => {
    const store = (title) => ({ 'tasks/T1/task.md': `# ${title}`, 'tasks/T2/task.md': `# ${title}` });
    const vault = await exported(store('First'));
    vault.project.write(store('Second'));
    const { replaceIf } = await vi.importActual('../../src/fs/atomic.ts');
    atomic.replaceIf.mockImplementationOnce(replaceIf).mockImplementationOnce(() => {
      throw new Error('power cut');
    });
    expect((await vault.update()).text).toContain('power cut');
    const titles = () => ['T1', 'T2'].map((id) => vault.properties(`Tasks/${id}.md`).title);
    expect(titles()).toEqual(['Second', 'First']);
    writeFiles(vault.folder, { 'Tasks/.ctxstore-0123456789ab.tmp': 'half' });
    vault.project.write(store('Third'));
    expect((await vault.update()).result.kept).toEqual([]);
    expect(titles()).toEqual(['Third', 'Third']);
    expect(readdirSync(join(vault.folder, 'Tasks')).sort()).toEqual(['T1.md', 'T2.md']);
  });
});

describe('where it writes', () => {
  test('never inside a store, even by way of a link', async () => {
    const { project, update } = vaultFor();
    symlinkSync(project.store, join(project.root, 'alias'));
    for (const dir of ['.workgraph', '.workgraph/topics/new', 'alias/vault']) {
      expect((await update({ dir })).text).toContain('is inside a store');
    }
    expect(existsSync(join(project.store, 'vault'))).toBe(false);
  });

  test('never through a link in the vault', async () => {
    const vault = await exported();
    const outside = scratchFolder();
    writeFiles(outside, { 'T1.md': vault.read('Tasks/T1.md') });
    rmSync(join(vault.folder, 'Tasks/T1.md'));
    symlinkSync(join(outside, 'T1.md'), join(vault.folder, 'Tasks/T1.md'));
    vault.project.write({ 'tasks/T1/task.md': '# New' });
    expect((await vault.update()).result.kept).toEqual([{ path: 'Tasks/T1.md', reason: 'edited' }]);
    rmSync(join(vault.folder, 'Tasks'), { recursive: true });
    symlinkSync(outside, join(vault.folder, 'Tasks'));
    expect((await vault.update()).text).toContain('Tasks is a link');
    expect(readdirSync(outside)).toEqual(['T1.md']);
    expect(readFileSync(join(outside, 'T1.md'), 'utf8')).toContain('Move the blog');
  });

  test('never where an edited list of files points', async () => {
    const vault = await exported();
    writeFiles(vault.folder, { '../T1.md': vault.read('Tasks/T1.md') });
    const list = vault.read('.ctxstore-export.json').replace('Tasks/T1.md', '../T1.md');
    writeFiles(vault.folder, { '.ctxstore-export.json': list });
    expect((await vault.update()).error.code).toBe('broken-file');
    expect(vault.read('../T1.md')).toContain('Move the blog');
    rmSync(join(vault.folder, '.ctxstore-export.json'));
    expect((await vault.update()).result).toMatchObject({ created: [], kept: [] });
  });

  test("never over another project's export", async () => {
    const vault = await exported();
    const { text } = await run(scratchProject(), 'export_obsidian', { dir: vault.folder });
    expect(text).toContain('holds the export of another project');
    expect(vault.paths()).toContain('Tasks/T1.md');
  });
});
