import { cpSync, mkdirSync, renameSync, rmSync, symlinkSync, watch } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { burst, EDITS, wordFor } from '../../bench/speed/edits.js';
import { probeWatching } from '../../src/store/read/indexer.ts';
import { markdown, scratchFolder, scratchProject, writeFiles } from '../support/scratch.js';
import { CAN_WATCH, idsFor, listTree, openWorkgraph, placeOf, settle } from './support.js';

vi.mock('node:fs', { spy: true });
const fs = await import('node:fs');
const realFs = await vi.importActual('node:fs');

afterEach(() => vi.resetAllMocks());

const titled = (title) => markdown({ title });
const titleOf = (workgraph, id) => workgraph.graph.find(id)?.title;

describe.each([
  ['watching', { watch: true }, CAN_WATCH ? 'watch' : 'sweep'],
  ['sweeping', { watch: true, env: { CTXSTORE_WATCH: 'off' } }, 'sweep'],
])('%s', (_, options, mode) => {
  test.each(Object.keys(EDITS))('the very next refresh sees %s', async (kind) => {
    const project = scratchProject();
    const outside = scratchFolder();
    const workgraph = await openWorkgraph(project, options);
    for (let round = 0; round < 12; round++) {
      const word = wordFor(round);
      const { id, gone } = EDITS[kind]({ store: project.store, outside, round, word });
      // Both while a file's stamp is too new to trust, and once it is not.
      if (round === 4 || round === 5) await settle();
      await workgraph.refresh();
      expect(titleOf(workgraph, id)).toBe(word);
      expect(idsFor(workgraph, word)).toEqual([id]);
      if (gone) expect(workgraph.graph.find(gone)).toBeUndefined();
    }
    expect(workgraph.mode).toBe(mode);
    expect(workgraph.problems()).toEqual([]);
  });

  test('an edit at the end of a burst is seen, and so are later ones', async () => {
    const project = scratchProject({ 'decisions/D1.md': titled('old'), 'tasks/T900007/task.md': titled('old') });
    const workgraph = await openWorkgraph(project, options);
    const { id } = burst({ store: project.store, word: 'last' }, 20_000);
    await workgraph.refresh();
    expect(titleOf(workgraph, id)).toBe('last');
    expect(titleOf(workgraph, 'D950199')).toBe('burst 19999');
    project.write({ 'decisions/D1.md': titled('new') });
    await workgraph.refresh();
    expect([titleOf(workgraph, 'D1'), workgraph.mode]).toEqual(['new', mode]);
  });

  test('either store may appear, be replaced and go', async () => {
    const project = scratchProject();
    rmSync(project.store, { recursive: true });
    const workgraph = await openWorkgraph(project, options);
    const titles = async () => {
      await workgraph.refresh();
      return ['D1', 'global:D1'].map((id) => titleOf(workgraph, id));
    };
    project.write({ 'decisions/D1.md': titled('first') });
    expect(await titles()).toEqual(['first', undefined]);
    writeFiles(project.home, { '.ctxstore/.workgraph/decisions/D1.md': titled('everywhere') });
    expect(await titles()).toEqual(['first', 'everywhere']);
    rmSync(project.store, { recursive: true });
    mkdirSync(project.store);
    expect(await titles()).toEqual([undefined, 'everywhere']);
    project.write({ 'decisions/D1.md': titled('second') });
    expect(await titles()).toEqual(['second', 'everywhere']);
    const moved = join(scratchFolder(), 'moved');
    renameSync(project.root, moved);
    cpSync(moved, project.root, { recursive: true });
    project.write({ 'decisions/D1.md': titled('third') });
    expect(await titles()).toEqual(['third', 'everywhere']);
  });

  test('a folder that was linked in for a while, and is then moved in, is still followed', async () => {
    const project = scratchProject({ 'tasks/T1/task.md': titled('first') });
    const [tasks, outside] = [join(project.store, 'tasks'), scratchFolder()];
    writeFiles(outside, { 'T1/task.md': titled('second') });
    const workgraph = await openWorkgraph(project, options);
    rmSync(tasks, { recursive: true });
    symlinkSync(outside, tasks);
    await settle();
    await workgraph.refresh();
    rmSync(tasks);
    renameSync(outside, tasks);
    await workgraph.refresh();
    project.write({ 'tasks/T1/task.md': titled('third') });
    await workgraph.refresh();
    expect(titleOf(workgraph, 'T1')).toBe('third');
  });

  test('a refresh that joins one under way still sees the edit made between the two', async () => {
    const project = scratchProject({ 'decisions/D1.md': titled('0') });
    const workgraph = await openWorkgraph(project, options);
    for (let round = 1; round <= 20; round++) {
      const earlier = workgraph.refresh();
      for (let tick = 0; tick < round % 5; tick++) await Promise.resolve();
      project.write({ 'decisions/D1.md': titled(String(round)) });
      await Promise.race([workgraph.refresh(), workgraph.refresh()]);
      expect(titleOf(workgraph, 'D1')).toBe(String(round));
      await earlier;
    }
  });

  test('listeners hear of changed content once, whether it came by reload or by hand', async () => {
    const project = scratchProject({ 'decisions/D1.md': titled('old'), 'decisions/D2.md': titled('same') });
    const workgraph = await openWorkgraph(project, options);
    const heard = [];
    workgraph.onChange(({ key, before, after }) => heard.push([key, before?.title, after?.title]));
    project.write({ 'tasks/T1/1/task.md': titled('turn'), 'decisions/D2.md': titled('same') });
    workgraph.reload(['tasks/T1/1/task.md', 'tasks/T2/task.md']);
    expect(heard).toEqual([['tasks/T1/1/task.md', undefined, 'turn']]);
    rmSync(join(project.store, 'decisions/D1.md'));
    await workgraph.refresh();
    expect(heard.slice(1)).toEqual([['decisions/D1.md', 'old', undefined]]);
  });
});

test('a rewrite that leaves every part of the stamp the same is seen, if the file was new when it was read', async () => {
  const project = scratchProject({ 'decisions/D1.md': titled('old') });
  const second = Math.floor(Date.now() / 1000) * 1000;
  fs.lstatSync.mockImplementation((...args) => {
    const stats = realFs.lstatSync(...args);
    return stats && Object.assign(stats, { mtimeMs: second, ctimeMs: second });
  });
  const clock = vi.spyOn(Date, 'now').mockReturnValue(second + 900);
  const workgraph = await openWorkgraph(project);
  project.write({ 'decisions/D1.md': titled('new') });
  await workgraph.refresh();
  clock.mockRestore();
  expect(titleOf(workgraph, 'D1')).toBe('new');
});

describe.runIf(CAN_WATCH)('where watching cannot be trusted', () => {
  const outOfWatches = () => {
    throw Object.assign(new Error('no space'), { code: 'ENOSPC', syscall: 'watch' });
  };
  const TROUBLES = {
    'run out of watches': () =>
      watch.mockImplementation((path, ...rest) => (path.endsWith('T1') ? outOfWatches() : realFs.watch(path, ...rest))),
    'do not arrive': () => watch.mockImplementation((path, options) => realFs.watch(path, options, () => {})),
    'network or shared mount': () => fs.statfsSync.mockReturnValue({ type: 0x6969 }),
  };

  test.each(Object.keys(TROUBLES))('it sweeps by itself, and says why: %s', async (trouble) => {
    const project = scratchProject({ 'tasks/T1/task.md': titled('old') });
    expect(await probeWatching(placeOf(project))).toEqual({ mode: 'watch' });
    TROUBLES[trouble]();
    const workgraph = await openWorkgraph(project, { watch: true });
    project.write({ 'tasks/T1/task.md': titled('new') });
    await workgraph.refresh();
    expect([titleOf(workgraph, 'T1'), workgraph.mode]).toEqual(['new', 'sweep']);
    expect(await probeWatching(placeOf(project))).toEqual({ mode: 'sweep', reason: expect.stringContaining(trouble) });
  });
});

test.runIf(CAN_WATCH)('while watching, a refresh looks only at what changed, and writes in no store', async () => {
  const files = Array.from({ length: 50 }, (_, number) => [`tasks/T${number}/task.md`, titled('old')]);
  const project = scratchProject(Object.fromEntries(files));
  const before = listTree(project.root);
  const workgraph = await openWorkgraph(project, { watch: true });
  project.write({ 'tasks/T7/task.md': titled('new') });
  fs.lstatSync.mockClear();
  await workgraph.refresh();
  expect(fs.lstatSync.mock.calls.map(([path]) => path)).toEqual([join(project.store, 'tasks/T7/task.md')]);
  expect(listTree(project.root)).toEqual(before);
});

test('with no store, nothing is created anywhere', async () => {
  const project = scratchProject();
  rmSync(project.store, { recursive: true });
  fs.openSync.mockClear();
  const workgraph = await openWorkgraph(project, { watch: true });
  await workgraph.refresh();
  expect(idsFor(workgraph, 'anything')).toEqual([]);
  workgraph.close();
  expect([project.root, project.home].flatMap(listTree)).toEqual([]);
  expect(fs.openSync).not.toHaveBeenCalled();
});

describe('a file that changes between the refresh and its quoting', () => {
  const KEY = 'decisions/D1.md';

  async function opened() {
    const project = scratchProject({ [KEY]: markdown({ title: 'Rule' }, 'Old.') });
    return { project, path: join(project.store, KEY), workgraph: await openWorkgraph(project) };
  }

  test.each([
    ['moved aside', (path) => renameSync(path, `${path}~`)],
    ['emptied', (path) => realFs.truncateSync(path)],
  ])('is waited for when an editor has %s it to save it', async (_, startSaving) => {
    const { project, path, workgraph } = await opened();
    startSaving(path);
    const wait = vi.spyOn(Atomics, 'wait');
    onTestFinished(() => wait.mockRestore());
    wait.mockImplementationOnce(() => writeFiles(project.store, { [KEY]: markdown({ title: 'Rule' }, 'New.') }));
    expect(workgraph.body(workgraph.graph.find('D1')).trim()).toBe('New.');
  });

  test('is named when it stays away', async () => {
    const { path, workgraph } = await opened();
    rmSync(path);
    expect(() => workgraph.text(KEY)).toThrow(`${KEY}: This file was moved or removed during the call.`);
  });
});
