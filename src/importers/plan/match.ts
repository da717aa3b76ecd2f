import { basename, dirname, join, relative } from 'node:path';
import { distance } from 'fastest-levenshtein';
import { hashBytes } from '../../fs/hash.ts';
import { MultiMap } from '../../graph/multi-map.ts';
import { fold, type Scope } from '../../model/ids.ts';
import { machineId } from '../../store/host.ts';
import { isFolder, isInside, type Place, upwardFrom } from '../../store/place.ts';
import { type Collection, comparableText, type Draft, plainText } from '../draft.ts';
import { digest, type EarlierImport } from './content.ts';

/** A collection, with the records that earlier runs made of it. */
export interface MatchedCollection {
  readonly collection: Collection;
  /** Its name in provenance. */
  readonly folder: string;
  readonly earlier: ReadonlyMap<Draft, EarlierImport>;
  /** Made by an earlier run, and no longer in the source. */
  readonly gone: readonly EarlierImport[];
}

export interface ImportLocation {
  readonly place: Place;
  readonly scope: Scope;
  /** The real path of the folder that collections are relative to. */
  readonly root: string;
  readonly host: string | undefined;
}

/** The records that earlier runs made of one collection, by `memberName`. */
interface EarlierCollection {
  readonly format: string;
  readonly folder: string;
  readonly members: Map<string, EarlierImport>;
}

/**
 * Decides which earlier import each collection continues. Ids prove nothing, since every Workspace has a T1: one in
 * the same place continues it unless its tasks are plainly others, and one elsewhere only if most of it is the same.
 */
export function matchCollections(
  collections: readonly Collection[],
  imported: EarlierImport[],
  around: ImportLocation,
): MatchedCollection[] {
  const groups = groupsOf(imported);
  const unclaimed = new Set(groups);
  const claim = (
    collection: Collection,
    fits: (group: EarlierCollection) => boolean,
  ): EarlierCollection | undefined => {
    const found = [...unclaimed].find((group) => group.format === collection.format && fits(group));
    if (found) unclaimed.delete(found);
    return found;
  };
  const locations = collections.map(({ folder }) => locationOf(join(around.root, folder), around));
  const inPlace = collections.map((collection, at) =>
    claim(
      collection,
      (group) => withoutSerial(group.folder) === locations[at] && !isDifferentSource(collection, group, around),
    ),
  );
  return collections.map((collection, at) => {
    const group = inPlace[at] ?? claim(collection, (each) => hasMoved(collection, each, around));
    if (group) return { collection, folder: group.folder, ...pair(collection, group) };
    return { collection, folder: freeName(collection, locations[at] ?? '', groups), earlier: new Map(), gone: [] };
  });
}

/** One note may have been imported both as a topic and as a decision. */
function memberName({ kind, item }: Pick<Draft, 'kind' | 'item'>): string {
  return `${kind} ${item}`;
}

function groupsOf(imported: readonly EarlierImport[]): EarlierCollection[] {
  const groups = new Map<string, EarlierCollection>();
  for (const each of imported) {
    const { format, folder, item, moved } = each.provenance;
    const group = groups.get(`${format} ${folder}`) ?? { format, folder, members: new Map() };
    groups.set(`${format} ${folder}`, group);
    // A record copied by hand carries its original's provenance, and comes after it.
    const name = moved ? `moved ${each.record.id}` : memberName({ kind: each.record.kind, item });
    if (!group.members.has(name)) group.members.set(name, each);
  }
  return [...groups.values()];
}

/** A path inside the project, which is the same on every host. Any other is hashed, because the store is shared. */
function locationOf(path: string, { place, scope }: ImportLocation): string {
  if (scope === 'project' && isInside(place.checkout, path))
    return relative(place.checkout, path).normalize('NFC') || '.';
  return `${basename(path).normalize('NFC')}@${hashBytes(`${machineId(place)}:${path}`).slice(0, 6)}`;
}

function withoutSerial(folder: string): string {
  return folder.replace(/~\d+$/, '');
}

function freeName({ format }: Collection, location: string, groups: readonly EarlierCollection[]): string {
  let name = location;
  for (let serial = 2; groups.some((group) => group.format === format && group.folder === name); serial++) {
    name = `${location}~${serial}`;
  }
  return name;
}

function isDifferentSource(collection: Collection, group: EarlierCollection, around: ImportLocation): boolean {
  if (changedOtherHost(group, around)) return !isMostlySame(collection, group, Math.min);
  const shared = collection.drafts.filter((draft) => draft.kind === 'task' && group.members.has(memberName(draft)));
  const alike = shared.filter((draft) => similarity(draft, group.members.get(memberName(draft))) > 0);
  return shared.length > 1 && alike.length * 2 < shared.length;
}

function hasMoved(collection: Collection, group: EarlierCollection, around: ImportLocation): boolean {
  if (changedOtherHost(group, around)) return false;
  // While the old folder is still there, a few items in common, such as a template's first record, show no move.
  const remains = around.scope === 'project' && isFolder(join(around.place.checkout, withoutSerial(group.folder)));
  return isMostlySame(collection, group, remains ? Math.max : Math.min);
}

function changedOtherHost({ members }: EarlierCollection, { host }: ImportLocation): boolean {
  const hosts = [...members.values()].flatMap(({ record }) => (record.kind === 'task' ? record.hosts : []));
  return host !== undefined && hosts.length > 0 && !hosts.some((each) => fold(each) === fold(host));
}

function isMostlySame(
  { drafts }: Collection,
  { members }: EarlierCollection,
  sizeOf: (a: number, b: number) => number,
): boolean {
  const scores = drafts.map((draft) => similarity(draft, members.get(memberName(draft))));
  return scores.includes(1) && scores.reduce((sum, score) => sum + score, 0) * 2 > sizeOf(drafts.length, members.size);
}

/** 1 for the same content, a half for much the same title, and otherwise 0. */
function similarity(draft: Draft, earlier: EarlierImport | undefined): number {
  if (earlier?.record.kind !== draft.kind) return 0;
  if (earlier.provenance.read === digest(draft)) return 1;
  const [a, b] = [fold(plainText(draft.title)), fold(earlier.record.title)];
  return a.includes(b) || b.includes(a) || distance(a, b) <= Math.max(a.length, b.length) * 0.4 ? 0.5 : 0;
}

/** By item; failing that, as a renamed file or section with the same content, or a reworded part of the same whole. */
function pair(
  { drafts, format }: Collection,
  { members }: EarlierCollection,
): Pick<MatchedCollection, 'earlier' | 'gone'> {
  const earlier = new Map<Draft, EarlierImport>();
  const gone = new Set(members.values());
  const settle = (draft: Draft, found: EarlierImport | undefined): void => {
    if (found?.record.kind === draft.kind && gone.delete(found)) earlier.set(draft, found);
  };
  // A backlog's items change when it gains a second prefix, but its tasks keep their titles.
  if (format === 'backlog') for (const draft of drafts) settle(draft, findOnlyNamesake(draft, drafts, members));
  for (const draft of drafts) if (!earlier.has(draft)) settle(draft, members.get(memberName(draft)));
  const byDigest = new MultiMap<EarlierImport>();
  const byText = new MultiMap<EarlierImport>();
  const byWhole = new MultiMap<EarlierImport>();
  for (const each of gone) {
    byDigest.add(each.provenance.read, each);
    if (each.text !== '') byText.add(each.text, each);
    if (!each.provenance.moved) byWhole.add(stablePartOf(each.provenance.item), each);
  }
  // Two tasks may well say the same, such as "Review", so a task is matched by its id alone.
  for (const draft of gone.size > 0 ? drafts.filter((each) => each.kind !== 'task' && !earlier.has(each)) : []) {
    const reworded = byWhole.get(stablePartOf(draft.item)).filter((each) => similarity(draft, each) > 0);
    settle(
      draft,
      [...byDigest.get(digest(draft)), ...byText.get(comparableText(plainText(draft.body))), ...reworded].find((each) =>
        gone.has(each),
      ),
    );
  }
  return { earlier, gone: [...gone].filter(({ provenance }) => !provenance.moved) };
}

/** The earlier task with this draft's title, where the item leads to another and no second task has that title. */
function findOnlyNamesake(
  draft: Draft,
  drafts: readonly Draft[],
  members: EarlierCollection['members'],
): EarlierImport | undefined {
  const title = plainText(draft.title);
  if (draft.kind !== 'task' || members.get(memberName(draft))?.record.title === title) return undefined;
  const namesakes = [...members.values()].filter(({ record }) => record.title === title);
  const isOnly = namesakes.length === 1 && drafts.every((each) => each === draft || plainText(each.title) !== title);
  return isOnly ? namesakes[0] : undefined;
}

/** Finds the record that a note became when a folder above it, or below the present one, was imported. */
export function noteFinder(
  imported: readonly EarlierImport[],
  around: ImportLocation,
): (draft: Draft) => EarlierImport | undefined {
  const notes = new Map(
    imported
      .filter(({ provenance }) => provenance.format === 'notes')
      .map((each) => [`${each.record.kind} ${withoutSerial(each.provenance.folder)} ${each.provenance.item}`, each]),
  );
  return ({ kind, sources: [source = ''] }) => {
    const path = join(around.root, source);
    const folders = notes.size > 0 ? upwardFrom(dirname(path)) : [];
    const names = folders.map(
      (folder) => `${kind} ${locationOf(folder, around)} ${relative(folder, path).normalize('NFC')}`,
    );
    return names.map((name) => notes.get(name)).find(Boolean);
  };
}

/** What stays of an item when its words change: `T1#` of `T1#use-tabs`, and `0007` of `0007-use-tabs.md`. */
function stablePartOf(item: string): string {
  return /^.*#|^\d+(?=-\D)/.exec(item)?.[0] ?? item;
}
