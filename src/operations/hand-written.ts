// Answers hide a file's comments and its title heading, so whoever replaces its text cannot mean to replace those.
import { bodyOf } from '../markdown/parse-record.ts';
import { findRegions } from '../markdown/prose.ts';
import { findSection, setBody, withoutTitle, writeSection } from '../markdown/sections.ts';
import { setKeys } from '../markdown/set-keys.ts';
import type { WorkRecord } from '../model/records.ts';
import { parseDraft } from '../store/write/record-files.ts';

export function replaceBody(file: string, title: string, body: string): string {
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
