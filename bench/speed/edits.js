// The ways in which people and tools change a store behind its back. The freshness trials and the tests both use them.
import {
  constants,
  existsSync,
  linkSync,
  mkdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

const textFor = (word) => `---\ntitle: ${word}\n---\nWritten by a freshness trial.\n`;

function put(path, word) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, textFor(word));
}

function linkOnce(link, target, path) {
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path)) link(target, path);
}

/**
 * Each takes the store's folder, a folder outside it, the round (from 0) and a word of fixed length. It returns the id
 * of the record that now has this word as its title, and of any that it took away.
 */
export const EDITS = {
  'a same-size rewrite in place'({ store, word }) {
    put(join(store, 'decisions/D900001.md'), word);
    return { id: 'D900001' };
  },
  'a same-size rewrite that keeps the modification time'({ store, word }) {
    const path = join(store, 'decisions/D900002.md');
    const time = statSync(path, { throwIfNoEntry: false })?.mtime ?? new Date(0);
    put(path, word);
    utimesSync(path, time, time);
    return { id: 'D900002' };
  },
  'a rename save'({ store, word }) {
    put(join(store, 'decisions/.D900003.md.tmp'), word);
    renameSync(join(store, 'decisions/.D900003.md.tmp'), join(store, 'decisions/D900003.md'));
    return { id: 'D900003' };
  },
  'a new file, and a removed one'({ store, round, word }) {
    put(join(store, `decisions/D${910001 + round}-new.md`), word);
    rmSync(join(store, `decisions/D${910000 + round}-new.md`), { force: true });
    return { id: `D${910001 + round}`, gone: `D${910000 + round}` };
  },
  'a new folder inside a new folder'({ store, round, word }) {
    put(join(store, `tasks/T${920000 + round}/1/task.md`), word);
    return { id: `T${920000 + round}.1` };
  },
  'a renamed folder, then an edit inside it'({ store, round, word }) {
    const number = 930001 + Math.floor(round / 2);
    const [from, to] = [number - 1, number].map((each) => join(store, `tasks/T${each}`));
    if (existsSync(from)) renameSync(from, to);
    put(join(to, '1/task.md'), word);
    return { id: `T${number}.1`, gone: `T${number - 1}.1` };
  },
  'a folder removed and made again, then an edit inside it'({ store, round, word }) {
    if (round % 2 === 0) rmSync(join(store, 'tasks/T900004'), { recursive: true, force: true });
    put(join(store, 'tasks/T900004/task.md'), word);
    return { id: 'T900004' };
  },
  'the target of a linked file'({ store, outside, word }) {
    put(join(outside, 'shared.md'), word);
    linkOnce(symlinkSync, join(outside, 'shared.md'), join(store, 'decisions/D900005.md'));
    return { id: 'D900005' };
  },
  'a file in a linked folder'({ store, outside, round, word }) {
    rmSync(join(outside, 'team'), { recursive: true, force: true });
    put(join(outside, `team/D${940001 + round}.md`), word);
    linkOnce(symlinkSync, join(outside, 'team'), join(store, 'decisions/team'));
    return { id: `D${940001 + round}`, gone: `D${940000 + round}` };
  },
  "a hard link's other name"({ store, outside, word }) {
    put(join(outside, 'hard.md'), word);
    linkOnce(linkSync, join(outside, 'hard.md'), join(store, 'decisions/D900006.md'));
    return { id: 'D900006' };
  },
};

/** Changes in turn, so that the kernel cannot merge their events. The last edit is the one that a full queue drops. */
export function burst({ store, word }, changes) {
  for (let change = 0; change < changes; change++) {
    const path = join(store, `decisions/D${950000 + (change % 200)}.md`);
    // Without truncating, which would make the file system flush each one.
    writeFileSync(path, textFor(`burst ${change}`), { flag: constants.O_WRONLY | constants.O_CREAT });
  }
  put(join(store, 'tasks/T900007/task.md'), word);
  return { id: 'T900007' };
}

/** Letters only and all of one length, so that each is one search term and a rewrite keeps the file's size. */
export function wordFor(number) {
  const digits = String(number).padStart(6, '0');
  return `zq${[...digits].map((digit) => 'bcdfghjkmp'[digit].repeat(3)).join('')}`;
}
