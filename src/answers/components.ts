// A component is a topic with `sources`. A file uses it when a line of the file names one of those sources, as an
// include or an import does. This reads text and knows no language, so a path that is computed is missed.
import { readFileSync } from 'node:fs';
import { posix, resolve } from 'node:path';
import { findStats } from '../fs/disk.ts';
import { type Graph, inIdOrder } from '../graph/graph.ts';
import { isInForce, standingOf } from '../graph/standing.ts';
import { decodeLossy } from '../markdown/encoding.ts';
import { bare, fold } from '../model/ids.ts';
import { STORE_FOLDER } from '../model/layout.ts';
import type { Decision, Topic } from '../model/records.ts';
import { fieldsOf, git } from '../store/git.ts';
import type { Place } from '../store/place.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { isLiteral, matchesPath } from '../triggers/globs.ts';
import { listed, oneLine } from './lines.ts';

const MAX_SOURCES = 200;
const MAX_FILE_BYTES = 1 << 20;
const MAX_LINE_CHARACTERS = 500;
const MAX_NAMED_USERS = 12;
/** For a search made on the way to another answer. `impact` has no such limit. */
const QUICK_MILLISECONDS = 500;
const IMPORT_LINE = /\b(?:import|require|require_once|require_relative|include|include_once|from|use|source|load)\b/;
const TRAILING_COMMENT = /(?:^|\s)(?:\/\/|#)\s.*/;
const PATH_WORD = /[\p{L}\p{N}_@~./\\-]+/gu;
const SKIPPED = [STORE_FOLDER, '**/node_modules', '**/.git'].map((folder) => `:(exclude,glob)${folder}/**`);
/** Prose may name a file without depending on it. */
const SKIPPED_PROSE = ':(exclude,glob)**/*.md';

export interface FileUser {
  readonly path: string;
  /** The source that it names. */
  readonly source: string;
}

/** The project's files that name one of these sources. Files that git ignores are left out. It needs git, but no repository. */
export function findUsers(place: Place, sources: readonly string[], timeoutMilliseconds?: number): FileUser[] {
  const files = sourceFiles(place, sources, timeoutMilliseconds);
  if (files.length === 0) return [];
  const patterns = [...new Set(files.map(nameOf))].flatMap((name) => ['-e', name]);
  const search = ['grep', '--no-index', '--exclude-standard', '--no-color', '-lzIF', ...patterns];
  return fieldsOf(git(place, [...search, '--', '.', ...SKIPPED, SKIPPED_PROSE], timeoutMilliseconds))
    .filter((path) => !files.includes(path))
    .flatMap((path) => {
      const source = findNamedSource(path, textOf(place, path), files);
      return source ? { path, source } : [];
    });
}

/**
 * The components that a file uses without being part of them: its text names a source, or one of its own decisions
 * is a member of the component or links to it. `path` is relative to the checkout.
 */
export function componentsUsedBy({ graph, place }: Workgraph, path: string): Topic[] {
  const components = graph
    .all('topic')
    .filter(({ scope, sources }) => scope === 'project' && sources.length > 0 && !isSource(sources, path));
  if (components.length === 0) return [];
  const text = textOf(place, path);
  return components.filter(
    (topic) =>
      findNamedSource(path, text, topic.sources.map(posix.normalize)) ||
      decisionsOn(graph, topic).some(({ paths }) => paths.some((each) => isFileName(each) && matchesPath(each, path))),
  );
}

/** Names the component, its sources and its users other than `path`. */
export function componentLine(workgraph: Workgraph, topic: Topic, path: string): string {
  const others = usersOf(workgraph, topic).filter((each) => !matchesPath(each, path));
  const users = others.length > 0 ? ` Its other users: ${listed(others, MAX_NAMED_USERS)}.` : '';
  return oneLine(`${path} uses the shared component ${bare(topic.id)} (${listed(topic.sources)}).${users}`);
}

/** The files that its decisions name, and those whose text names its sources. */
export function usersOf({ graph, place }: Workgraph, topic: Topic): string[] {
  const found = findUsers(place, topic.sources, QUICK_MILLISECONDS).map((user) => user.path);
  const stated = decisionsOn(graph, topic)
    .flatMap(({ paths }) => paths.filter(isFileName))
    .filter((each) => !isSource(topic.sources, each) && !found.some((path) => matchesPath(each, path)));
  return [...new Set([...stated, ...found])];
}

function decisionsOn(graph: Graph, topic: Topic): Decision[] {
  const records = graph.edgesToTopic(bare(topic.id)).map((edge) => edge.source);
  return inIdOrder(new Set(records.filter((each) => each.kind === 'decision'))).filter((decision) =>
    isInForce(standingOf(graph, decision)),
  );
}

function isFileName(pattern: string): boolean {
  return !pattern.startsWith('!') && isLiteral(posix.basename(pattern));
}

function isSource(sources: readonly string[], path: string): boolean {
  return sources.some((source) => matchesPath(`./${source}`, path));
}

/** Folders and globs are expanded to their files. */
function sourceFiles(place: Place, sources: readonly string[], timeoutMilliseconds?: number): string[] {
  const local = sources.filter((source) => !/^(?:[/~]|\.\.|\w+:)/.test(source)).map(posix.normalize);
  const isFile = (source: string): boolean => findStats(resolve(place.checkout, source))?.isFile() === true;
  if (local.every(isFile)) return local.slice(0, MAX_SOURCES);
  const list = ['grep', '--no-index', '--exclude-standard', '--no-color', '-lzI', '-e', '', '--', '.', ...SKIPPED];
  return fieldsOf(git(place, list, timeoutMilliseconds))
    .filter((path) => isSource(local, path))
    .slice(0, MAX_SOURCES);
}

function textOf(place: Place, path: string): string {
  const file = resolve(place.checkout, path);
  try {
    const stats = findStats(file);
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? decodeLossy(readFileSync(file)) : '';
  } catch {
    // A file that cannot be read names nothing.
    return '';
  }
}

/** How an import names the file: without its extension, and by its folder if it is that folder's index. */
function moduleOf(source: string): string {
  return source.replace(/(?<=[^/])\.\w+$/, '').replace(/\/(?:index|__init__|mod|\*+(?:\/\*+)?)?$/, '');
}

function nameOf(source: string): string {
  return posix.basename(moduleOf(source));
}

function findNamedSource(path: string, text: string, sources: readonly string[]): string | undefined {
  return sources.find((source) => {
    const name = nameOf(source);
    if (!text.includes(name)) return false;
    const lines = text.split('\n').filter((line) => line.length <= MAX_LINE_CHARACTERS && line.includes(name));
    return lines.some((line) =>
      (line.replace(TRAILING_COMMENT, '').match(PATH_WORD) ?? []).some((word) =>
        namesSource(word, source, path, IMPORT_LINE.test(line)),
      ),
    );
  });
}

/** Only on an import line may the extension be missing or differ, and dots or backslashes stand for slashes. */
function namesSource(word: string, source: string, user: string, isImport: boolean): boolean {
  const leadsTo = (written: string, target: string): boolean => {
    if (/^\.\.?\//.test(written) && posix.join(posix.dirname(user), written) === target) return true;
    // An explicit `./x` that leads elsewhere is another file of the same name, unless a script runs it from the root.
    if (/^\.\.?\//.test(written) && isImport) return false;
    const [tail, whole] = [fold(`/${written.replace(/^[@~./]+/, '')}`), fold(`/${target}`)];
    return tail !== '/' && (whole.endsWith(tail) || (tail.endsWith(whole) && target.includes('/')));
  };
  if (source.includes('.') && leadsTo(word, source)) return true;
  if (!isImport) return false;
  const module = moduleOf(source);
  const spellings = [word, word.replace(/\.[cm]?[jt]sx?$/, ''), word.replace(/(?<=\w)[.\\](?=\w)/g, '/')];
  // A folder is used through any file in it.
  const folders = posix.extname(source) === '' || !isLiteral(source) ? [posix.dirname(word)] : [];
  return [...spellings, ...folders].some((each) => leadsTo(each, module));
}
