// What an edit of a wiki page means for its record.
import { diff3Merge } from 'node-diff3';
import { type Span, trimLines } from '../../markdown/lines.ts';
import { findRegions, replaceSpans } from '../../markdown/prose.ts';
import { withoutComments } from '../../markdown/sections.ts';
import { KEYS_BY_KIND } from '../../model/keys.ts';
import type { WorkRecord } from '../../model/records.ts';
import { type Copy, mergeCopies, type Passage, type PropertyValue, type RecordEdit } from '../merge.ts';
import type { Article } from './article.ts';
import type { WikiPage } from './site.ts';
import { plainText, toMarkdown, type WikitextContext } from './to-markdown.ts';

export interface PageVersions {
  readonly record: WorkRecord;
  /** The record's body, with its comments. */
  readonly body: string;
  readonly ours: WikiPage & Article;
  readonly base: string;
  readonly theirs: string;
}

const TITLE = /^<big>'''(.*)'''<\/big>\s*$/m;
const NOTICE = /^<div style="border: 2px solid #d33.*<\/div>\s*$/m;
const TABLE = /^\{\| class="wikitable"\n(! [^\n]*\n\|[\s\S]*?)\n\|\}/m;
const ROW = /^\s*! *([^\n]+)\n\|([\s\S]*)$/;
const SINGLE_VALUES = ['id', 'flag', 'guard'];

export function editOfPage({ record, body, ours, base, theirs }: PageVersions, context: WikitextContext): RecordEdit {
  const own = copyOf(ours.text, record, context);
  const old = copyOf(base, record, context, own.properties);
  const converted = ours.body.flatMap(({ copy }) => copy);
  const generated: Passage[] = own.lines.slice(converted.length).map((line) => ({ copy: [line] }));
  const edit = mergeCopies({
    base: old,
    ours: own,
    theirs: copyOf(theirs, record, context, old.properties),
    passages: [...ours.body, ...generated],
    toMarkdown: (lines, before) => toMarkdown(lines, before, context),
  });
  return edit.body === undefined ? edit : { ...edit, body: withComments(body, withLanguages(body, edit.body)) };
}

/**
 * The head is found wherever it stands, since people put templates above it. Where the table of keys was deleted or
 * rebuilt in another form, the keys stay `oldKeys`.
 */
function copyOf(text: string, record: WorkRecord, context: WikitextContext, oldKeys?: Copy['properties']): Copy {
  const [titleLine = '', heading] = TITLE.exec(text) ?? [];
  const [before = '', after = ''] = titleLine ? text.split(titleLine) : ['', text];
  const below = trimLines(after.replace(NOTICE, ''));
  const table = TABLE.exec(below);
  const keys = table?.index === 0 ? findKeys(table[1] ?? '', record, context) : undefined;
  const rest = [before, keys ? below.slice(table?.[0].length) : below].map(trimLines).filter(Boolean).join('\n\n');
  const title = heading === undefined ? record.title : plainText(heading);
  return {
    properties: {
      ...(keys ?? oldKeys),
      title: title.startsWith(`${record.id} `) ? title.slice(record.id.length + 1) : title,
    },
    lines: rest ? [...rest.split('\n'), ''] : [],
  };
}

function findKeys(table: string, { kind }: WorkRecord, context: WikitextContext): Copy['properties'] | undefined {
  const rows = table.split(/\n\|-\s*\n/).map((row) => ROW.exec(row));
  const keys = rows.flatMap((row): [string, PropertyValue][] => {
    if (!row) return [];
    const name = plainText(row[1] ?? '')
      .toLowerCase()
      .replaceAll(' ', '_');
    const values = (row[2] ?? '').split(/<br ?\/?>|\n/i).map((value) => {
      const title = /^\s*\[\[([^[\]|]+)/.exec(value)?.[1];
      return (title && context.findId(title)) || plainText(value);
    });
    const type = KEYS_BY_KIND[kind].find((key) => key.name === name)?.type ?? 'id';
    return [[name, SINGLE_VALUES.includes(type) ? values.join(' ').trim() : values.filter(Boolean)]];
  });
  return keys.length === rows.length ? Object.fromEntries(keys) : undefined;
}

/** A page does not show a code block's language. An edited block keeps it, if it can be told by its place. */
function withLanguages(old: string, edited: string): string {
  const openingsIn = (text: string): (Span & { mark: string; language: string })[] =>
    findRegions(text).flatMap(({ kind, start, end }) => {
      const [line = '', mark = '', language = ''] = /^([`~]+)(.*)/.exec(text.slice(start, end)) ?? [];
      return kind === 'fence' && !language.startsWith('{=') ? { start, end: start + line.length, mark, language } : [];
    });
  const [before, after] = [openingsIn(old), openingsIn(edited)];
  if (before.length !== after.length) return edited;
  const restored = after.map((each, at) => ({ ...each, language: each.language || (before[at]?.language ?? '') }));
  return replaceSpans(edited, restored, ({ mark, language }) => mark + language);
}

/** The wiki never saw the record's comments. Each goes back to its place, or after the text that replaced that. */
function withComments(old: string, edited: string): string {
  const sent = withoutComments(old);
  if (sent === old) return edited;
  const linesOf = (text: string): string[] => trimLines(text).split('\n');
  const merged = diff3Merge(linesOf(old), linesOf(sent), linesOf(edited)).flatMap(({ ok, conflict }) => {
    if (ok) return ok;
    const text = conflict.a.join('\n');
    const comments = findRegions(text).filter(({ kind }) => kind === 'comment');
    return [...conflict.b, ...comments.map(({ start, end }) => text.slice(start, end))];
  });
  return merged.join('\n');
}
