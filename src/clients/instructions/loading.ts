import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { isFolder, type Place, upwardFrom } from '../../store/place.ts';
import { type Client, configFolder, LEVELS, type Level, userHome } from '../clients.ts';
import type { Drafts } from '../drafts.ts';
import { JsonFile } from '../settings/json.ts';

const MAX_IMPORT_HOPS = 4;
export const CODEX_MAX_BYTES = 32 * 1024;
const CODEX_NAMES = ['AGENTS.override.md', 'AGENTS.md'];
export const OPENCODE_NAMES = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'];
export const CLAUDE_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md'];

export interface Loaded {
  readonly path: string;
  readonly level: Level;
  readonly text: string;
}

/** The instruction files that a client started in `folder` loads at once, in its order. Managed files are left out. */
export function loadedFiles(place: Place, drafts: Drafts, client: Client, folder: string = place.checkout): Loaded[] {
  const loaded = new Map<string, Loaded>();
  const load = (path: string, level: Level, hops: number): void => {
    const text = drafts.read(path);
    if (text === undefined || loaded.has(drafts.targetOf(path))) return;
    loaded.set(drafts.targetOf(path), { path, level, text });
    if ((client !== 'claude' && client !== 'gemini') || hops === MAX_IMPORT_HOPS) return;
    for (const name of importsOf(text)) {
      const imported = resolve(dirname(path), name.replace(/^~(?=\/)/, userHome(place)));
      if (isFile(imported) || drafts.changed().some((draft) => draft.path === imported))
        load(imported, level, hops + 1);
    }
  };
  for (const path of userFiles(place, drafts, client)) load(path, 'user', 0);
  for (const path of projectFiles(place, drafts, client, folder)) load(path, 'project', 0);
  return [...loaded.values()];
}

/** The names that Gemini CLI looks for: the project's setting or else the user's, and always GEMINI.md. */
function geminiNames(place: Place, drafts: Drafts): string[] {
  const settings = LEVELS.map(
    (level) => new JsonFile(drafts, join(configFolder(place, 'gemini', level), 'settings.json')),
  );
  const names = settings.map((file) =>
    [file.get(['context', 'fileName'])].flat().filter((name) => typeof name === 'string'),
  );
  return [...(names.findLast((each) => each.length > 0) ?? []), 'GEMINI.md'];
}

function userFiles(place: Place, drafts: Drafts, client: Client): string[] {
  const folder = configFolder(place, client, 'user');
  switch (client) {
    case 'claude':
      return [join(folder, 'CLAUDE.md'), ...claudeRules(drafts, folder)];
    case 'codex':
      return firstPresent(drafts, within([folder], CODEX_NAMES));
    case 'gemini':
      return within([folder], geminiNames(place, drafts));
    case 'opencode':
      return firstPresent(drafts, [join(folder, 'AGENTS.md'), join(userHome(place), '.claude', 'CLAUDE.md')]);
  }
}

function projectFiles(place: Place, drafts: Drafts, client: Client, folder: string): string[] {
  const fromTop = upwardFrom(folder).reverse();
  const top = fromTop.findLastIndex((each) => existsSync(join(each, '.git')));
  const inRepository = top < 0 ? [folder] : fromTop.slice(top);
  switch (client) {
    case 'claude': {
      const userFile = join(configFolder(place, client, 'user'), 'CLAUDE.md');
      const own = within(fromTop, CLAUDE_NAMES).some((path) => path !== userFile && drafts.has(path));
      const names = [...(own ? CLAUDE_NAMES : ['AGENTS.md']), 'CLAUDE.local.md'];
      return [...within(own ? fromTop : inRepository, names), ...claudeRules(drafts, join(place.checkout, '.claude'))];
    }
    case 'codex':
      return inRepository.flatMap((each) => firstPresent(drafts, within([each], CODEX_NAMES)));
    case 'gemini':
      return within(inRepository, geminiNames(place, drafts));
    case 'opencode': {
      const byName = OPENCODE_NAMES.map((name) => within(inRepository.toReversed(), [name]));
      return byName.find((paths) => paths.some((path) => drafts.has(path))) ?? [];
    }
  }
}

/** Rules with `paths` are loaded only when a matching file is read. */
function claudeRules(drafts: Drafts, folder: string): string[] {
  const rules = join(folder, 'rules');
  const names = isFolder(rules) ? readdirSync(rules, { recursive: true, encoding: 'utf8' }) : [];
  const paths = within([rules], names.filter((name) => name.endsWith('.md')).sort()).filter(isFile);
  return paths.filter((path) => !/^paths:/m.test(/^---\r?\n[\s\S]*?\n---/.exec(drafts.read(path) ?? '')?.[0] ?? ''));
}

function importsOf(text: string): string[] {
  const prose = text.replace(/```[\s\S]*?```|`[^`\n]*`/g, '');
  return [...prose.matchAll(/(?<=^|\s)@(\S+)/g)].map((match) => match[1] ?? '');
}

function within(folders: readonly string[], names: readonly string[]): string[] {
  return folders.flatMap((folder) => names.map((name) => join(folder, name)));
}

function firstPresent(drafts: Drafts, paths: readonly string[]): string[] {
  return paths.filter((path) => drafts.read(path)?.trim()).slice(0, 1);
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
