import { dirname, join } from 'node:path';
import { StoreError } from '../../model/errors.ts';
import { isInside, type Place } from '../../store/place.ts';
import type { Client, Level } from '../client.ts';
import { CLIENTS } from '../clients.ts';
import { findLinkTarget, type PendingFiles } from '../pending-files.ts';
import { type Block, findBlock, GUIDE, withBlock, withoutBlock } from './block.ts';
import { loadedFiles } from './loading.ts';

/** A client loads only the first of these that exists, so a new AGENTS.md can hide the others. */
const FALLBACK_NAMES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];
const LINKED = 'linked';

/** The files of this level that the client loads and that hold a block. */
export function filesWithBlock(place: Place, pending: PendingFiles, client: Client, level: Level): string[] {
  return ownFiles(place, pending, client, level).filter((path) => findBlock(pending.read(path), path));
}

/** Makes sure that the client loads a block, and returns its file. One that is there already keeps what it holds. */
export function ensureBlock(place: Place, pending: PendingFiles, client: Client, level: Level): string {
  const path = filesWithBlock(place, pending, client, level)[0] ?? chooseFile(place, pending, client, level);
  const block = findBlock(pending.read(path), path);
  const marks = block?.marks.filter((mark) => mark !== LINKED) ?? [];
  writeBlock(place, pending, path, { marks, content: block && marks.length > 0 ? block.content : GUIDE });
  const { bridge, newFile } = client.instructions;
  if (level === 'project' && bridge?.names.every((name) => !pending.has(join(place.checkout, name)))) {
    pending.write(join(place.checkout, newFile), bridge.text);
  }
  return path;
}

export function writeBlock(place: Place, pending: PendingFiles, path: string, { marks, content }: Block): void {
  const target = pending.targetOf(path);
  // A cloned project could link its AGENTS.md to a shell's start-up file, where the block's text would be run.
  if (isInside(place.checkout, path) && findLinkTarget(path) && !/\.(?:md|mdc|txt)$|rules$/i.test(target)) {
    throw new StoreError('refused', `${path} is a link to ${target}, which is not markdown.`, 'Check the link.');
  }
  const isLinked = pending.links.get(path) !== undefined || findBlock(pending.read(path), path)?.marks.includes(LINKED);
  pending.write(
    path,
    withBlock(pending.read(path) ?? '', { marks: isLinked ? [...marks, LINKED] : marks, content }, path),
  );
}

/** Takes a file's real path. The file goes too if that is all it held, and so does a link that setup made to it. */
export function removeBlock(pending: PendingFiles, path: string): void {
  const text = pending.read(path) ?? '';
  const beside = (name: string): string => join(dirname(path), name);
  const links = [...FALLBACK_NAMES, ...CLIENTS.map((client) => client.instructions.newFile)]
    .map(beside)
    .filter((each) => each !== path && pending.targetOf(each) === path);
  const ours = findBlock(text, path)?.marks.includes(LINKED) && links.find((each) => each === beside('AGENTS.md'));
  if (ours) pending.links.set(ours, undefined);
  const rest = withoutBlock(text, path);
  pending.write(path, rest === '' && links.every((each) => each === ours) ? undefined : rest);
}

export function removeBridge(place: Place, pending: PendingFiles, { instructions }: Client): void {
  const path = join(place.checkout, instructions.newFile);
  if (instructions.bridge && pending.read(path) === instructions.bridge.text) pending.write(path, undefined);
}

/** What the client loads at this level, less the files of folders above the project, which other projects share. */
function ownFiles(place: Place, pending: PendingFiles, client: Client, level: Level): string[] {
  const paths = loadedFiles(place, pending, client).flatMap((file) => (file.level === level ? file.path : []));
  return level === 'user' ? paths : paths.filter((path) => isInside(place.checkout, path));
}

/** A file that the client loads already comes first, since a new one can hide it. AGENTS.md serves most clients. */
function chooseFile(place: Place, pending: PendingFiles, client: Client, level: Level): string {
  const folder = level === 'user' ? client.folder(place, level) : place.checkout;
  const loaded = ownFiles(place, pending, client, level).filter(
    (path) => !/\.local\.md$|\/\.claude\/rules\//.test(path),
  );
  const agents = join(folder, 'AGENTS.md');
  const isAgentsLoaded = loaded.some((path) => pending.targetOf(path) === pending.targetOf(agents));
  if (isAgentsLoaded) return agents;
  if (loaded[0]) return loaded[0];
  const { bridge, newFile } = client.instructions;
  if (bridge && level === 'project' && pending.has(agents)) return agents;
  if (newFile !== 'AGENTS.md') return join(folder, newFile);
  // A new AGENTS.md is made as a link to the file that it would hide.
  const hidden = FALLBACK_NAMES.find((name) => pending.has(join(folder, name)));
  if (hidden && !pending.has(agents) && !findLinkTarget(agents)) pending.links.set(agents, hidden);
  return agents;
}
