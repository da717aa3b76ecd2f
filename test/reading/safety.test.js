import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { formatLogEntry } from '../../src/markdown/log.ts';
import { MAX_RECORD_BYTES } from '../../src/model/limits.ts';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { idsFor, openWorkgraph, problemCodes } from './support.js';

vi.mock('node:fs', { spy: true });
const fs = await import('node:fs');
const realFs = await vi.importActual('node:fs');

afterEach(() => vi.resetAllMocks());

const GOOD = { 'decisions/D1.md': markdown({ title: 'Renew the certificate' }) };
const idsIn = (workgraph) => [...workgraph.graph.records()].map((record) => record.id).sort();

function link(project, key, target) {
  mkdirSync(dirname(join(project.store, key)), { recursive: true });
  symlinkSync(target, join(project.store, key));
}

test('a pipe, a device, a dead link, a huge file and a binary one each cost only themselves', async () => {
  const project = scratchProject({ ...GOOD, 'decisions/D5.md': '', 'decisions/D6.md': Buffer.from([255, 216, 255]) });
  execFileSync('mkfifo', [join(project.store, 'decisions/D2.md')]);
  link(project, 'decisions/D3.md', '/dev/zero');
  link(project, 'decisions/D4.md', 'nowhere.md');
  truncateSync(join(project.store, 'decisions/D5.md'), MAX_RECORD_BYTES + 1);
  const workgraph = await openWorkgraph(project, { watch: true });
  expect(idsIn(workgraph)).toEqual(['D1']);
  expect(problemCodes(workgraph)).toEqual({
    'decisions/D2.md': 'not-a-file',
    'decisions/D3.md': 'not-a-file',
    'decisions/D4.md': 'broken-link',
    'decisions/D5.md': 'too-large',
    'decisions/D6.md': 'undecodable',
  });
  expect(workgraph.files('record').map((file) => file.id)).toEqual(['D1', 'D2', 'D3', 'D4', 'D5', 'D6']);
  expect(() => workgraph.text('decisions/D2.md')).toThrow(/^decisions\/D2.md: .*not a regular file/);
});

test.each([
  ['file', 'openSync', 'tasks/T1/task.md'],
  ['folder', 'readdirSync', 'tasks/T1'],
])('an unreadable %s is reported, and read once it can be, with no event to say so', async (_, call, key) => {
  const project = scratchProject({ ...GOOD, 'tasks/T1/task.md': '# Move the blog' });
  fs[call].mockImplementation((path, ...rest) => {
    if (!path.endsWith(key)) return realFs[call](path, ...rest);
    throw Object.assign(new Error('denied'), { code: 'EACCES', syscall: 'open', path });
  });
  const workgraph = await openWorkgraph(project, { watch: true });
  expect(idsIn(workgraph)).toEqual(['D1']);
  expect(workgraph.problems()).toMatchObject([{ key, message: expect.stringContaining('permission is denied') }]);
  fs[call].mockReset();
  await workgraph.refresh();
  expect([idsIn(workgraph), workgraph.problems()]).toEqual([['D1', 'T1'], []]);
});

test.runIf(process.platform === 'linux')('a name that is not UTF-8 is reported', async () => {
  const project = scratchProject(GOOD);
  writeFileSync(Buffer.from(join(project.store, 'decisions/D2-\xc0\xce.md'), 'latin1'), '# Hidden');
  const workgraph = await openWorkgraph(project);
  expect(Object.values(problemCodes(workgraph))).toEqual(['bad-name']);
});

test('links that lead in circles end, and serve nothing twice', async () => {
  const project = scratchProject(GOOD);
  const outside = scratchFolder();
  link(project, 'decisions/self', '.');
  link(project, 'decisions/up', project.root);
  link(project, 'decisions/D2.md', 'D2.md');
  link(project, 'decisions/shared', outside);
  symlinkSync(join(project.store, 'decisions'), join(outside, 'back'));
  const workgraph = await openWorkgraph(project, { watch: true });
  expect(idsIn(workgraph)).toEqual(['D1']);
  expect(problemCodes(workgraph)).toEqual({
    'decisions/D2.md': 'broken-link',
    'decisions/self': 'link-loop',
    'decisions/shared/back': 'link-loop',
    'decisions/up': 'link-loop',
  });
});

test('a link whose target comes later is followed then', async () => {
  const project = scratchProject();
  const outside = scratchFolder();
  link(project, 'decisions/team', join(outside, 'team'));
  const workgraph = await openWorkgraph(project, { watch: true });
  writeFiles(outside, { 'team/D7.md': '# Shared' });
  await workgraph.refresh();
  expect([idsIn(workgraph), workgraph.problems()]).toEqual([['D7'], []]);
});

test('an attachment that a link leads outside the store is reported and never read', async () => {
  const project = scratchProject({
    'tasks/T1/task.md': '# One',
    'tasks/T2/task.md': '# Two',
    'tasks/T4/files/own.txt': 'marmalade',
  });
  const outside = scratchFolder();
  writeFiles(outside, { 'key.txt': 'swordfish', 'T3/task.md': '# Three', 'T3/files/key.txt': 'swordfish' });
  link(project, 'tasks/T1/files/key.txt', join(outside, 'key.txt'));
  link(project, 'tasks/T1/files/inside.txt', '../../T4/files/own.txt');
  link(project, 'tasks/T2/files', outside);
  link(project, 'tasks/T3', join(outside, 'T3'));
  const workgraph = await openWorkgraph(project, { watch: true });
  expect(problemCodes(workgraph)).toEqual({
    'tasks/T1/files/key.txt': 'link-outside',
    'tasks/T2/files': 'link-outside',
    'tasks/T3/files': 'link-outside',
  });
  expect([idsFor(workgraph, 'swordfish'), idsFor(workgraph, 'marmalade')]).toEqual([[], ['T1']]);
  expect(workgraph.filesOf(workgraph.graph.find('T1')).map((file) => file.name)).toEqual(['inside.txt']);
  for (const task of ['T1', 'T2', 'T3']) {
    expect(() => workgraph.text(`tasks/${task}/files/key.txt`)).toThrow(/outside the store/);
  }
});

test('temporary files are skipped, and conflict copies and strays are reported but not served', async () => {
  const text = '# Zeppelin';
  const project = scratchProject({
    ...GOOD,
    '.local/decisions/D2.md': text,
    'decisions/.#D3.md': text,
    'decisions/D4.md~': text,
    'global:vision.md': text,
    'decisions/D1.sync-conflict-20260101-120000-ABCDEFG.md': text,
    'tasks/T1.md': text,
  });
  const workgraph = await openWorkgraph(project);
  expect([idsIn(workgraph), idsFor(workgraph, 'zeppelin')]).toEqual([['D1'], []]);
  expect(problemCodes(workgraph)).toEqual({
    'decisions/D1.sync-conflict-20260101-120000-ABCDEFG.md': 'conflict-copy',
    'tasks/T1.md': 'stray',
  });
});

test('two files with one id are both served, with a warning that fits, until one goes', async () => {
  const project = scratchProject({
    'decisions/D1-a.md': markdown({ title: 'A', uid: 'aaaaaaaa' }),
    'decisions/D1-b.md': markdown({ title: 'B', uid: 'bbbbbbbb' }),
    'decisions/D2-a.md': markdown({ title: 'C', uid: 'cccccccc' }),
    'decisions/D2-a copy.md': markdown({ title: 'C', uid: 'cccccccc' }),
    'topics/File Sync.md': '# Sync',
    'topics/file-sync.md': '# Sync',
  });
  const workgraph = await openWorkgraph(project);
  expect(idsIn(workgraph)).toEqual(['D1', 'D1', 'D2', 'D2', 'file-sync', 'file-sync']);
  expect(workgraph.problems().map(({ message }) => message)).toEqual([
    expect.stringContaining('decisions/D1-a.md both have the id D1'),
    expect.stringContaining('copies of one record'),
    expect.stringContaining('are one topic'),
  ]);
  rmSync(join(project.store, 'decisions/D1-a.md'));
  await workgraph.refresh();
  expect(workgraph.problems()).toHaveLength(2);
});

test("a task is found by its logs' and text attachments' words, in any encoding and however long", async () => {
  const project = scratchProject({
    'tasks/T1/task.md': '# One',
    'tasks/T1/files/conf/notes.txt': Buffer.from('\ufeffmarmalade', 'utf16le'),
    'tasks/T1/files/image.png': Buffer.from('\x89PNG\0\0 zeppelin', 'latin1'),
    'tasks/T1/1/task.md': '# Turn',
    'tasks/T1/1/log.vps.md': '- quince',
    'tasks/T2/task.md': '# Two',
    'tasks/T2/files/long.log': `x ${'방화벽을 열었다 '.repeat(50_000)}`,
  });
  const workgraph = await openWorkgraph(project, { watch: true });
  const found = ['marmalade', 'zeppelin', 'quince', '방화벽'].map((word) => idsFor(workgraph, word));
  expect(found).toEqual([['T1'], [], ['T1.1'], ['T2']]);
  rmSync(join(project.store, 'tasks/T1/files'), { recursive: true });
  await workgraph.refresh();
  expect(idsFor(workgraph, 'marmalade')).toEqual([]);
});

test('a big attachment and a long list of claims are not read whole, yet a change to either is heard of', async () => {
  const claims = '- T1 aaaaaaaa 2026-01-01T00:00:00Z\n'.repeat(100_000);
  const project = scratchProject({ 'tasks/T1/task.md': '# One', 'tasks/T1/files/dump': '', 'hosts/mac.md': claims });
  const workgraph = await openWorkgraph(project);
  const heard = [];
  workgraph.onChange(({ key }) => heard.push(key));
  truncateSync(join(project.store, 'tasks/T1/files/dump'), 2 ** 30);
  project.write({ 'hosts/mac.md': `${claims}- T2 bbbbbbbb 2026-01-02T00:00:00Z\n` });
  fs.readSync.mockClear();
  fs.readFileSync.mockClear();
  workgraph.reload(['tasks/T1/files/dump', 'hosts/mac.md']);
  expect(heard).toEqual(['tasks/T1/files/dump', 'hosts/mac.md']);
  expect(fs.readFileSync).not.toHaveBeenCalled();
  expect(fs.readSync.mock.results.reduce((sum, { value }) => sum + value, 0)).toBeLessThan(claims.length / 10);
});

test('a log that is damaged, or has just gone, costs only its own entries', async () => {
  const entry = (text) => formatLogEntry({ time: '2026-01-05T10:00:00.000Z', kind: 'note', text, fields: {} });
  const project = scratchProject({
    'tasks/T1/task.md': '# One',
    'tasks/T1/log.gone.md': entry('gone'),
    'tasks/T1/log.mac.md': entry('sound'),
    'tasks/T1/log.vps.md': Buffer.concat([Buffer.from(entry('살아남은')), Buffer.from([0xff, 0xff, 0, 0x81])]),
  });
  const workgraph = await openWorkgraph(project);
  rmSync(join(project.store, 'tasks/T1/log.gone.md'));
  expect(workgraph.log(workgraph.graph.find('T1')).map(({ text }) => text)).toEqual(['sound', '살아남은']);
  expect(problemCodes(workgraph)).toEqual({ 'tasks/T1/log.vps.md': 'undecodable' });
});

test("the config is the project's, and both stores' vocabularies are one", async () => {
  const project = scratchProject({ 'config.yaml': 'targets: [vps]', 'vocabulary.mac.md': '- certificate: 인증서' });
  writeFiles(join(project.home, '.ctxstore/.workgraph'), {
    'config.yaml': 'targets: [other]',
    'vocabulary.md': '- firewall: 방화벽',
  });
  const workgraph = await openWorkgraph(project);
  expect(workgraph.config.targets).toEqual(['vps']);
  expect(workgraph.vocabulary.map(({ term }) => term).sort()).toEqual(['certificate', 'firewall']);
  rmSync(join(project.store, 'config.yaml'));
  await workgraph.refresh();
  expect(workgraph.config.targets).toEqual([]);
});
