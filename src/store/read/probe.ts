import type { Place } from '../place.ts';
import { PARTS } from './keys.ts';
import { Tree } from './tree.ts';
import { Watcher } from './watcher.ts';

/** How a server started here would stay fresh, found by trying: it watches every folder, and waits for one event. */
export async function probeWatching(place: Place): Promise<{ mode: 'watch' | 'sweep'; reason?: string }> {
  const watcher = new Watcher(place, () => {});
  if (!watcher.reasonToSweep) {
    const tree = new Tree(place, PARTS, []);
    tree.watcher = watcher;
    tree.sweep();
    await watcher.collect();
  }
  const reason = watcher.reasonToSweep;
  watcher.stop('it was only a trial');
  return reason ? { mode: 'sweep', reason } : { mode: 'watch' };
}
