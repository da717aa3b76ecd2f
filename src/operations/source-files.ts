import { posix, resolve } from 'node:path';
import { findStats } from '../fs/disk.ts';
import { compareText } from '../model/ids.ts';
import type { Place } from '../store/place.ts';
import { filesMatching } from './doctor/link-checks.ts';

/** The files that one entry of `sources` stands for, in order: itself, those in a folder, or those that a glob matches. */
export function filesOfSource(place: Place, source: string): string[] {
  const path = posix.normalize(source);
  const stats = findStats(resolve(place.checkout, path));
  if (stats?.isFile()) return [path];
  const files = stats?.isDirectory()
    ? filesMatching({ ...place, checkout: resolve(place.checkout, path) }, ['**']).map((file) => posix.join(path, file))
    : filesMatching(place, [path]);
  return files.sort(compareText);
}
