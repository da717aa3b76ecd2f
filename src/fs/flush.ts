import { quietly, syncFolder } from './disk.ts';

/** With more paths than this, one flush of the whole file system is quicker than one for each. */
const MAX_SINGLE_FLUSHES = 200;

/**
 * Files and folders that are written but not yet on the disk. On macOS each flush empties the drive's own cache, so
 * thousands of them take minutes.
 */
export class FlushBatch {
  readonly #paths = new Set<string>();

  add(path: string): void {
    this.#paths.add(path);
  }

  flush(): void {
    const paths = [...this.#paths];
    this.#paths.clear();
    const isAllWritten = paths.length > MAX_SINGLE_FLUSHES && syncFileSystem(paths[0] as string);
    // `sync` does not empty the drive's cache on macOS, but one flush after it does.
    for (const path of isAllWritten ? paths.slice(-1) : paths) syncFolder(path);
  }
}

/** Node has no call for this. False where the program is missing. */
function syncFileSystem(path: string): boolean {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const args = process.platform === 'linux' ? ['-f', path] : [];
  return quietly(() => spawnSync('/bin/sync', args, { stdio: 'ignore' }).status) === 0;
}
