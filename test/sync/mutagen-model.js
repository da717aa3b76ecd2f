import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';

/** What our `mutagen.yml` ignores. */
const IGNORED = /^\.local$|\.tmp$|^\.DS_Store$/;
const FOLDER = Symbol('folder');

/** Every synced path with its content or `FOLDER`, and the ignored paths. */
function scan(root, found = { entries: new Map(), ignored: [] }, prefix = '') {
  for (const entry of readdirSync(join(root, prefix), { withFileTypes: true })) {
    const path = prefix + entry.name;
    if (IGNORED.test(entry.name)) found.ignored.push(path);
    else found.entries.set(path, entry.isDirectory() ? FOLDER : readFileSync(join(root, path), 'latin1'));
    if (found.entries.get(path) === FOLDER) scan(root, found, `${path}/`);
  }
  return found;
}

const isAtOrBelow = (root) => (path) => path === root || path.startsWith(`${root}/`);

/**
 * Mutagen's two-way rules. Where the two sides differ, the whole file or folder goes one way: from the side that added
 * or changed something in it, else from the side that deleted it. If both changed it, it is left alone (safe) or
 * alpha's wins (resolved). A folder that holds an ignored file is never removed, and contents are never merged.
 */
export class MutagenModel {
  #ancestor = new Map();

  constructor(alpha, beta, mode) {
    Object.assign(this, { alpha, beta, mode });
  }

  /** What one cycle would carry, a file or an empty folder at a time. */
  pending() {
    const [a, b] = [this.alpha, this.beta].map((host) => ({ host, ...scan(host.store) }));
    const paths = [...new Set([a.entries, b.entries, this.#ancestor].flatMap((map) => [...map.keys()]))].sort();
    const differing = [];
    for (const path of paths) {
      if (differing.some((root) => isAtOrBelow(root)(path))) continue;
      if (a.entries.get(path) !== b.entries.get(path)) differing.push(path);
      else this.#ancestor.set(path, a.entries.get(path));
    }
    return differing.flatMap((root) => this.#carry(paths.filter(isAtOrBelow(root)), a, b));
  }

  #carry(paths, a, b) {
    const [root] = paths;
    const hasNews = ({ entries }) =>
      paths.some((path) => entries.has(path) && entries.get(path) !== this.#ancestor.get(path));
    if (hasNews(a) && hasNews(b) && this.mode === 'two-way-safe') return [];
    const [from, to] = hasNews(a) || (!hasNews(b) && !a.entries.has(root)) ? [a, b] : [b, a];
    if (to.ignored.some(isAtOrBelow(root))) return [];
    // A folder that returns takes its old files along, however many cycles that takes.
    if (!to.entries.has(root)) for (const path of paths) this.#ancestor.delete(path);
    const isLeaf = (path) =>
      !paths.some((other) => other.startsWith(`${path}/`) && (from.entries.has(other) || to.entries.has(other)));
    return paths
      .filter((path) => from.entries.get(path) !== to.entries.get(path) && isLeaf(path))
      .map((path) => ({ path, root, from: from.host, to: to.host, content: from.entries.get(path) }));
  }

  deliver({ path, root, from, to, content }) {
    const target = join(to.store, path);
    this.#ancestor.set(path, content);
    if (content === undefined) {
      rmSync(target, { recursive: true });
      for (let folder = dirname(path); isAtOrBelow(root)(folder); folder = dirname(folder)) {
        if (readdirSync(join(to.store, folder)).length > 0) break;
        rmdirSync(join(to.store, folder));
        this.#ancestor.delete(folder);
      }
      return;
    }
    mkdirSync(content === FOLDER ? target : dirname(target), { recursive: true });
    for (let folder = dirname(path); folder !== '.'; folder = dirname(folder)) this.#ancestor.set(folder, FOLDER);
    if (content === FOLDER) return;
    const [source, staged] = [join(from.store, path), join(to.root, '.mutagen-temporary-staging')];
    writeFileSync(staged, content, 'latin1');
    if (existsSync(source)) chmodSync(staged, statSync(source).mode);
    renameSync(staged, target);
  }

  /** Returns whether anything was carried. */
  flush(accept = () => true) {
    const changes = this.pending().filter(({ path }) => accept(path));
    for (const change of changes) this.deliver(change);
    return changes.length > 0;
  }
}
