import { posix } from 'node:path';
import { bare, isNumberedDecisionId, isTaskId, normaliseId, qualify, scopeOf, topicName } from '../model/ids.ts';
import { folderOf, roleOf } from '../model/layout.ts';
import type { Span } from './lines.ts';
import { proseOf } from './prose.ts';

/** Its span is the target alone: `D12-slug` in `[[D12-slug#part|label]]`, and `a.md` in `[label](a.md#part)`. */
interface Link extends Span {
  readonly target: string;
}

// A space just inside the brackets is a shell test, as in [[ -f x ]].
const WIKI_LINK = /\[\[([\p{L}\p{N}][^[\]|#\\\n\0]{0,200})(?:[#|\\][^[\]\n]{0,300})?\]\]/gu;
const WIKI_LINK_IN_KEY = /\[\[([^[\]|#\\\n]{1,300})(?:[#|\\][^[\]\n]{0,300})?\]\]/g;
const RELATIVE_LINK = /\](?:\(|: +)(?:<([^<>:#\n]{1,300})[#>]|([^\s()<>[\]:#]{1,300})(?![^\s)#]))/g;

/** The ids and topic names that a body points at, outside code and comments. */
export function findLinks(key: string, body: string): string[] {
  if (!/\[\[|\][(:]/.test(body)) return [];
  const prose = proseOf(body);
  const named = findWikiLinks(prose).flatMap(({ target }) => findNamed(key, target) ?? []);
  const located = findRelativeLinks(prose).flatMap(({ target }) => {
    return findAtPath(key, posix.join(folderOf(bare(key)), unescaped(target))) ?? [];
  });
  return [...named, ...located];
}

export function findWikiLinks(prose: string): Link[] {
  return [...prose.matchAll(WIKI_LINK)].map(({ 1: target = '', index }) => {
    return { target, start: index + 2, end: index + 2 + target.length };
  });
}

export function findRelativeLinks(prose: string): Link[] {
  return [...prose.matchAll(RELATIVE_LINK)].flatMap(({ 0: whole, 1: spaced, 2: plain = '', index }) => {
    const target = spaced ?? plain;
    // A bare word, as in `[^1]: The note` or `handlers[0](x)`, would be taken for a turn's folder.
    if (!/[/.]/.test(target)) return [];
    const end = index + whole.length - (spaced === undefined ? 0 : '>'.length);
    return { target, start: end - target.length, end };
  });
}

/** The id that `d12`, `D12-some-slug` or `T7.1` starts with, as it is typed. */
export function findLeadingId(text: string): string | undefined {
  const name = text.trimEnd().replace(/\.md$/i, '');
  const id = normaliseId(name);
  return isTaskId(id) || isNumberedDecisionId(id) ? name : /^(?:[^\s:/.]+:)?D\d+(?=[-_ ])/i.exec(name)?.[0];
}

/** A key's value with each `[[path|label]]`, as Obsidian writes a link, replaced by the id or name that it leads to. */
export function withoutWikiLinks(value: string): string {
  return value.replace(WIKI_LINK_IN_KEY, (_, target: string) => {
    const name = target.trim().replace(/\.md$/i, '');
    // A vault's paths start at its own root, which may lie above the store or inside it.
    const path = /(?:^|\/)((?:decisions|topics|tasks)\/.+)/i.exec(name)?.[1] ?? `tasks/${name}`;
    const id = name.includes('/') ? (findAtPath('', `${path}.md`) ?? findAtPath('', path)) : undefined;
    return id ?? posix.basename(name);
  });
}

function findNamed(key: string, target: string): string | undefined {
  const id = findLeadingId(target);
  if (id !== undefined) return qualify(normaliseId(id), scopeOf(key));
  const name = target.trim().replace(/\.md$/i, '');
  if (name.includes('/')) return findAtPath(key, `${name}.md`);
  return /[,=<>$"]|\.(?:png|jpe?g|gif|svg|webp|pdf)$/i.test(name) ? undefined : topicName(name);
}

/** A link to a task's folder means its file. */
export function fileAt(path: string): string {
  return /\.md$/i.test(path) || !path.startsWith('tasks/') ? path : posix.join(path, 'task.md');
}

function findAtPath(key: string, path: string): string | undefined {
  const role = roleOf(qualify(fileAt(path), scopeOf(key)));
  if (role.role !== 'record') return undefined;
  return role.kind === 'topic' ? bare(role.id) : role.id;
}

function unescaped(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
