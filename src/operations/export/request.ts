import { basename, resolve, sep } from 'node:path';
import type { Source } from '../../exporters/contents.ts';
import { followLinks } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import { fold } from '../../model/ids.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import { isInside, noStoreError, type Place, storeFolder } from '../../store/place.ts';
import { flag } from '../schema.ts';
import type { Session } from '../session.ts';

/** They belong to the person and not to the project, so they leave the machine only when asked for. */
export const includeGlobal = flag('Include the host-wide records');

export async function sourceOf(session: Session, includesGlobal = false): Promise<Source> {
  if (!session.place.hasStore && !includesGlobal) throw noStoreError(session.place);
  const { Pages } = await import('../../exporters/pages.ts');
  const pages = new Pages(session.graph, includesGlobal);
  return { workgraph: session.workgraph, pages, warn: (text) => session.warn(text) };
}

export function projectName(place: Place): string {
  return place.hasStore ? basename(place.root).normalize('NFC') : 'global';
}

/** The real path that the person named. An export inside a store would be read back as records. */
export function destinationOf(place: Place, typed: string): string {
  const path = followLinks(resolve(place.cwd, typed));
  const stores = [storeFolder(place, 'project'), storeFolder(place, 'global')].map(followLinks);
  if (stores.some((store) => isInside(store, path)) || fold(path).split(sep).includes(STORE_FOLDER)) {
    throw new StoreError('refused', `${typed} is inside a store.`, `Export to a place outside ${STORE_FOLDER}.`);
  }
  return path;
}
