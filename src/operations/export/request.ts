import { basename, resolve, sep } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Source } from '../../exporters/contents.ts';
import { safeName } from '../../exporters/names.ts';
import type { Page } from '../../exporters/pages.ts';
import { followLinks } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import { fold, topicName } from '../../model/ids.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import { isInside, noStoreError, type Place, storeFolder } from '../../store/place.ts';
import { getRecord } from '../lookup.ts';
import { flag, text } from '../schema.ts';
import type { Session } from '../session.ts';

/** They belong to the person and not to the project, so they leave the machine only when asked for. */
export const includeGlobal = flag('Include the host-wide records');

export const titlePrefix = text("What every page's title starts with. By default, the name of the project's folder");

export const outputArguments = {
  text: text("Text to send as one page, in place of records. With -, a command's output from standard input"),
  title: text('The title of that page'),
};

/** The text to send in place of records, if the caller gave one. */
export function findOutput(
  { text, title }: { text?: string | undefined; title?: string | undefined },
  ids: readonly string[] = [],
): { title: string; text: string } | undefined {
  const next = 'To send output, give both and no ids, as in `df -h | ctxstore … --title "Disk usage" --text -`.';
  if (text === undefined && title === undefined && !ids.includes('-')) return undefined;
  if (text?.trim() === '')
    throw new StoreError('usage', 'The text is empty.', 'A command may have printed to standard error: add 2>&1.');
  if (!text || !title || ids.length > 0) throw new StoreError('usage', '--text and --title go together.', next);
  return { title, text: stripVTControlCharacters(text).replaceAll('\r\n', '\n') };
}

export function getPages(session: Session, { pages }: Source, ids: readonly string[]): Page[] {
  return ids.map((typed) => {
    const page = pages.findTopic(topicName(typed)) ?? pages.find(getRecord(session, typed));
    if (page) return page;
    throw new StoreError('refused', `${typed} is not this project's.`, 'Add --global to send a host-wide record.');
  });
}

export function prefixOf(session: Session, typed: string | undefined): string {
  if (typed !== undefined && safeName(typed) !== typed.normalize('NFC')) {
    session.warn(`Titles start with "${safeName(typed)}": a prefix cannot hold spaces or most punctuation.`);
  }
  return typed ?? projectName(session.place);
}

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
