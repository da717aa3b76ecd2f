import { copyFileSync, existsSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { wordFor } from '../../bench/speed/edits.js';
import { SectionReader, writeSections } from '../../src/store/read/cache.ts';
import { markdown, scratchFolder, scratchProject } from '../support/scratch.js';
import { answersOf, CAN_WATCH, cacheFolder, idsFor, listTree, openWorkgraph, settle } from './support.js';

vi.mock('node:fs', { spy: true });
const fs = await import('node:fs');

afterEach(() => vi.resetAllMocks());

const QUERIES = [wordFor(3), wordFor(2000), 'nginx', '인증서'];

/** Large enough for the postings to span many pages of the cache. */
async function cachedProject(title = 'nginx') {
  const files = { 'vocabulary.md': '- certificate: 인증서', 'decisions/D99.md': '---\ntopics: [tls\n---\n' };
  for (let number = 1; number <= 20; number++) {
    const body = Array.from({ length: 300 }, (_, word) => wordFor(number * 100 + word)).join(' ');
    files[`decisions/D${number}.md`] = markdown({ title: `${title} certificate ${wordFor(number)}` }, body);
    files[`tasks/T${number}/task.md`] = markdown({ title: `${title} ${number}` }, body);
  }
  const project = scratchProject(files);
  await settle();
  const first = await openWorkgraph(project);
  const expected = answersOf(first, QUERIES);
  first.close();
  return { project, expected, path: join(cacheFolder(project), 'index') };
}

function filesOpenedIn(project) {
  const paths = fs.openSync.mock.calls.map(([path]) => path).filter((path) => path.startsWith(project.store));
  fs.openSync.mockClear();
  return [...new Set(paths.map((path) => path.slice(project.store.length + 1)))];
}

test('a later process reads only the files that changed', async () => {
  const { project, expected } = await cachedProject();
  filesOpenedIn(project);
  expect(answersOf(await openWorkgraph(project), QUERIES)).toEqual(expected);
  expect(filesOpenedIn(project)).toEqual([]);
  project.write({ 'tasks/T3/task.md': '# Zeppelin' });
  filesOpenedIn(project);
  expect(idsFor(await openWorkgraph(project), 'zeppelin')).toEqual(['T3']);
  expect(filesOpenedIn(project)).toEqual(['tasks/T3/task.md']);
});

test('a byte damaged anywhere changes no answer', async () => {
  const { project, expected, path } = await cachedProject();
  const sound = readFileSync(path);
  const places = [0, 5, 20, ...Array.from({ length: 12 }, (_, step) => Math.floor((sound.length * (step + 0.5)) / 12))];
  for (const place of places) {
    writeFileSync(path, sound.with(place, sound[place] ^ 0x55));
    const workgraph = await openWorkgraph(project);
    expect(answersOf(workgraph, QUERIES)).toEqual(expected);
    workgraph.close();
  }
});

test.each([
  ['cut short', ({ path }) => truncateSync(path, 100)],
  ['removed', ({ path }) => rmSync(path)],
  ["overwritten with another store's", async ({ path }) => copyFileSync((await cachedProject('apache')).path, path)],
])('a cache that is %s changes no answer, even after it was opened, and is made again', async (_, spoil) => {
  const cached = await cachedProject();
  const early = await openWorkgraph(cached.project);
  await spoil(cached);
  const late = await openWorkgraph(cached.project);
  expect(answersOf(early, QUERIES)).toEqual(cached.expected);
  expect(answersOf(late, QUERIES)).toEqual(cached.expected);
  for (const each of [early, late]) each.close();
  filesOpenedIn(cached.project);
  expect(answersOf(await openWorkgraph(cached.project), QUERIES)).toEqual(cached.expected);
  expect(filesOpenedIn(cached.project)).toEqual([]);
});

test('a process goes on with the cache that it opened when another replaces it', async () => {
  const { project, expected, path } = await cachedProject();
  const early = await openWorkgraph(project);
  const { ino } = statSync(path);
  project.write({ 'decisions/D3.md': '# Zeppelin' });
  (await openWorkgraph(project)).close();
  expect(statSync(path).ino).not.toBe(ino);
  expect(answersOf(early, QUERIES)).toEqual(expected);
  await early.refresh();
  expect(idsFor(early, 'zeppelin')).toEqual(['D3']);
});

test("another build's cache is refused", () => {
  const path = join(scratchFolder(), 'index');
  writeSections(path, 'one', { list: Buffer.from('[1]') });
  const reader = new SectionReader(path, 'one');
  expect(reader.getJson('list')).toEqual([1]);
  reader.close();
  expect(() => new SectionReader(path, 'two')).toThrow();
});

test("a user's folder that cannot be written changes no answer", async () => {
  const { project, expected } = await cachedProject();
  const blocked = join(scratchFolder(), 'a-file');
  writeFileSync(blocked, '');
  const workgraph = await openWorkgraph(project, { watch: true, env: { CTXSTORE_HOME: join(blocked, 'home') } });
  expect(answersOf(workgraph, QUERIES)).toEqual(expected);
  expect(() => workgraph.close()).not.toThrow();
});

test('a file that is edited and changed back around a search is found by its real words', async () => {
  const project = scratchProject({ 'decisions/D1.md': 'Title\n\nmarmalade' });
  const workgraph = await openWorkgraph(project);
  project.write({ 'decisions/D1.md': 'Title\n\nzeppelin' });
  workgraph.close();
  project.write({ 'decisions/D1.md': 'Title\n\nmarmalade' });
  const later = await openWorkgraph(project);
  expect([idsFor(later, 'marmalade'), idsFor(later, 'zeppelin')]).toEqual([['D1'], []]);
});

test('reading only the triggers touches no task and no posting, and keeps a cache of its own', async () => {
  const { project, path } = await cachedProject();
  project.write({ 'decisions/D3.md': markdown({ paths: ['sites/**'] }) });
  await settle();
  vi.resetAllMocks();
  const workgraph = await openWorkgraph(project, { only: 'triggers' });
  const bytesRead = fs.readSync.mock.results.reduce((sum, { value }) => sum + value, 0);
  expect(workgraph.graph.find('D3').paths).toEqual(['sites/**']);
  expect(fs.lstatSync.mock.calls.filter(([each]) => each.includes('/tasks'))).toEqual([]);
  expect(bytesRead).toBeLessThan(statSync(path).size / 10);
  workgraph.reload(['tasks/T2/task.md', 'tasks/T77/task.md']);
  expect(workgraph.graph.all('task').map((task) => task.id)).toEqual(['T2']);
  workgraph.close();
  expect(listTree(cacheFolder(project))).toEqual(['index', 'triggers']);
  filesOpenedIn(project);
  const next = await openWorkgraph(project, { only: 'triggers' });
  expect([next.graph.size, next.graph.find('D3').paths, filesOpenedIn(project)]).toEqual([20, ['sites/**'], []]);
});

test.runIf(CAN_WATCH)('an idle server saves a hand edit to the cache without being called', async () => {
  const project = scratchProject();
  const server = await openWorkgraph(project, { watch: true });
  project.write({ 'decisions/D1.md': '# Zeppelin' });
  await vi.waitUntil(() => existsSync(join(cacheFolder(project), 'index')), { timeout: 60_000 });
  filesOpenedIn(project);
  expect(idsFor(await openWorkgraph(project), 'zeppelin')).toEqual(['D1']);
  expect([filesOpenedIn(project), server.mode]).toEqual([[], 'watch']);
});
