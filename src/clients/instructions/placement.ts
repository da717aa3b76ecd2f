import { dirname, join } from 'node:path';
import { StoreError } from '../../model/errors.ts';
import { isInside, type Place } from '../../store/place.ts';
import { type Client, configFolder, type Level } from '../clients.ts';
import { type Drafts, findLinkTarget } from '../drafts.ts';
import { type Block, findBlock, GUIDE, withBlock, withoutBlock } from './block.ts';
import { CLAUDE_NAMES, loadedFiles, OPENCODE_NAMES } from './loading.ts';

/** Older versions of Claude Code never load AGENTS.md, and newer ones stop as soon as there is a CLAUDE.md. */
const CLAUDE_BRIDGE = '<!-- Made by ctxstore setup, so that Claude Code loads AGENTS.md. -->\n@AGENTS.md\n';
const LINKED = 'linked';

/** The files of this level that the client loads and that hold a block. */
export function filesWithBlock(place: Place, drafts: Drafts, client: Client, level: Level): string[] {
  return ownFiles(place, drafts, client, level).filter((path) => findBlock(drafts.read(path), path));
}

/** Sees to it that the client loads a block, and returns its file. One that is there already keeps what it holds. */
export function ensureBlock(place: Place, drafts: Drafts, client: Client, level: Level): string {
  const path = filesWithBlock(place, drafts, client, level)[0] ?? chooseFile(place, drafts, client, level);
  const block = findBlock(drafts.read(path), path);
  const marks = block?.marks.filter((mark) => mark !== LINKED) ?? [];
  writeBlock(place, drafts, path, { marks, content: block && marks.length > 0 ? block.content : GUIDE });
  const hasClaudeFile = CLAUDE_NAMES.some((name) => drafts.has(join(place.checkout, name)));
  if (client === 'claude' && level === 'project' && !hasClaudeFile) {
    drafts.write(join(place.checkout, 'CLAUDE.md'), CLAUDE_BRIDGE);
  }
  return path;
}

export function writeBlock(place: Place, drafts: Drafts, path: string, { marks, content }: Block): void {
  const target = drafts.targetOf(path);
  // A cloned project could link its AGENTS.md to a shell's start-up file, where the block's text would be run.
  if (isInside(place.checkout, path) && findLinkTarget(path) && !/\.(?:md|mdc|txt)$|rules$/i.test(target)) {
    throw new StoreError('refused', `${path} is a link to ${target}, which is not markdown.`, 'Check the link.');
  }
  const isLinked = drafts.links.get(path) !== undefined || findBlock(drafts.read(path), path)?.marks.includes(LINKED);
  drafts.write(
    path,
    withBlock(drafts.read(path) ?? '', { marks: isLinked ? [...marks, LINKED] : marks, content }, path),
  );
}

/** Takes a file's real path. The file goes too if that is all it held, and so does a link that setup made to it. */
export function removeBlock(drafts: Drafts, path: string): void {
  const text = drafts.read(path) ?? '';
  const beside = (name: string): string => join(dirname(path), name);
  const links = [...OPENCODE_NAMES, 'GEMINI.md']
    .map(beside)
    .filter((each) => each !== path && drafts.targetOf(each) === path);
  const ours = findBlock(text, path)?.marks.includes(LINKED) && links.find((each) => each === beside('AGENTS.md'));
  if (ours) drafts.links.set(ours, undefined);
  const rest = withoutBlock(text, path);
  drafts.write(path, rest === '' && links.every((each) => each === ours) ? undefined : rest);
}

export function removeClaudeBridge(place: Place, drafts: Drafts): void {
  const path = join(place.checkout, 'CLAUDE.md');
  if (drafts.read(path) === CLAUDE_BRIDGE) drafts.write(path, undefined);
}

/** What the client loads at this level, less the files of folders above the project, which other projects share. */
function ownFiles(place: Place, drafts: Drafts, client: Client, level: Level): string[] {
  const paths = loadedFiles(place, drafts, client).flatMap((file) => (file.level === level ? file.path : []));
  return level === 'user' ? paths : paths.filter((path) => isInside(place.checkout, path));
}

/** A file that the client loads already comes first, since a new one can hide it. AGENTS.md serves most clients. */
function chooseFile(place: Place, drafts: Drafts, client: Client, level: Level): string {
  const folder = level === 'user' ? configFolder(place, client, level) : place.checkout;
  const loaded = ownFiles(place, drafts, client, level).filter(
    (path) => !/\.local\.md$|\/\.claude\/rules\//.test(path),
  );
  const agents = join(folder, 'AGENTS.md');
  const isAgentsLoaded = loaded.some((path) => drafts.targetOf(path) === drafts.targetOf(agents));
  if (isAgentsLoaded) return agents;
  if (loaded[0]) return loaded[0];
  if (client === 'gemini') return join(folder, 'GEMINI.md');
  if (client === 'claude') return level === 'project' && drafts.has(agents) ? agents : join(folder, 'CLAUDE.md');
  // opencode loads only the first of its names that exists, so a new AGENTS.md is a link to the file it would hide.
  const hidden = OPENCODE_NAMES.find((name) => drafts.has(join(folder, name)));
  if (hidden && !drafts.has(agents) && !findLinkTarget(agents)) drafts.links.set(agents, hidden);
  return agents;
}
