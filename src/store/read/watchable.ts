import { statfsSync } from 'node:fs';
import { type Place, storeFolder } from '../place.ts';

/** Those that only this kernel can change. A network, FUSE or virtual machine's mount misses edits from its far side. */
const LOCAL_FILE_SYSTEMS = {
  ext: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  zfs: 0x2fc12fc1,
  f2fs: 0xf2f52010,
  bcachefs: 0xca451a4e,
  tmpfs: 0x01021994,
  overlay: 0x794c7630,
};

export function isOnLocalDisk(path: string): boolean {
  try {
    return Object.values(LOCAL_FILE_SYSTEMS).includes(statfsSync(path).type >>> 0);
  } catch {
    return false;
  }
}

/** Why file events cannot be trusted here, if that is known without trying them. */
export function findReasonToSweep(place: Place): string | undefined {
  if (/^(?:off|0|false|no)$/i.test(place.env.CTXSTORE_WATCH ?? '')) return 'CTXSTORE_WATCH is off';
  if (process.platform !== 'linux') return 'only Linux delivers file events in order';
  const isMounted = place.hasStore && !isOnLocalDisk(storeFolder(place, 'project'));
  return isMounted ? 'the store is on a network or shared mount, which hides edits from watches' : undefined;
}
