import { listed } from '../answers/lines.ts';
import { bodyOf } from '../markdown/parse-record.ts';
import { findRegions } from '../markdown/prose.ts';
import { findSection, setBody, withoutTitle, writeSection } from '../markdown/sections.ts';
import { setKeys } from '../markdown/set-keys.ts';
import { valuesOf } from '../model/keys.ts';
import type { Decision, Keys, Topic, WorkRecord } from '../model/records.ts';
import { parseDraft } from '../store/write/record-files.ts';
import type { Writer } from '../store/write/writer.ts';
import type { Session } from './session.ts';

/** Sets a record's keys and, if one is given, its body, and warns of what its lists lost. */
export function revise<R extends Decision | Topic>(
  session: Session,
  writer: Writer,
  old: R,
  { keys, body }: { keys: Keys; body: string | undefined },
): R {
  const changed = writer.edit(old, (file) =>
    setKeys(body === undefined ? file : replaceBody(file, old.title, body), keys),
  );
  warnOfDroppedItems(session, old, changed);
  return changed;
}

/** A list replaces the old one, while callers often send only what they mean to add. */
export function warnOfDroppedItems(session: Session, before: WorkRecord, after: WorkRecord): void {
  const kept = listsOf(after);
  const losses = Object.entries(listsOf(before)).flatMap(([name, items]) => {
    const dropped = items.filter((item) => !kept[name]?.includes(item)).map((item) => `"${item}"`);
    return dropped.length > 0 ? `${name} lost ${listed(dropped)}` : [];
  });
  if (losses.length > 0) session.warn(`A list replaces the old one, so ${losses.join('; ')}.`);
}

function listsOf(record: WorkRecord): Record<string, readonly string[]> {
  const lists = valuesOf(record).flatMap(([{ name, help }, value]) =>
    help && typeof value === 'object' ? [[name, value]] : [],
  );
  return Object.fromEntries(lists);
}

// Answers hide a file's comments and its title heading, so whoever replaces its text cannot mean to replace those.

function replaceBody(file: string, title: string, body: string): string {
  const old = bodyOf(file);
  const rest = withoutTitle(old, title);
  const heading = rest === old || /^\s*# /.test(body) ? '' : old.slice(0, rest ? old.lastIndexOf(rest) : undefined);
  return setBody(file, withCommentsOf(old, heading.replace(/(?<=\S)$/, '\n') + body));
}

export function replaceSection(file: string, name: string, text: string): string {
  return writeSection(file, name, withCommentsOf(findSection(bodyOf(file), name) ?? '', text), 'replace');
}

/** A file with no `title` key is named by its first heading, which a new section may have become. */
export function keepTitle(file: string, { key, title }: WorkRecord): string {
  return parseDraft(key, file).title === title ? file : setKeys(file, { title });
}

function withCommentsOf(old: string, text: string): string {
  const comments = findRegions(old)
    .filter(({ kind }) => kind === 'comment')
    .map(({ start, end }) => old.slice(start, end))
    .filter((comment) => !text.includes(comment));
  return comments.length > 0 ? [text.trimEnd(), ...comments].join('\n') : text;
}
