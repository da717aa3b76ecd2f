import { bare, scopeOf } from '../model/ids.ts';
import { keyNamesOf } from '../model/keys.ts';
import { roleOf } from '../model/layout.ts';
import { MAX_RECORD_BYTES } from '../model/limits.ts';
import type { Problem } from '../model/problems.ts';
import type { Kind, WorkRecord } from '../model/records.ts';
import { findConflictMarker, findLostKeys, findSecondFrontMatter } from './damage.ts';
import { compact, Fields } from './fields.ts';
import { findFrontMatter, splitRecord } from './front-matter.ts';
import { findHeadings, standardRank } from './headings.ts';
import { detached, error, type Fault, inFile, isError, withLineFeeds } from './lines.ts';
import { findLinks } from './links.ts';
import { decisionFields, idsIn, refsIn, taskFields, topicFields } from './record-fields.ts';
import { withoutComments } from './sections.ts';

const MAX_FALLBACK_TITLE_CHARACTERS = 120;
const KEY_NAMES = { task: keyNamesOf('task'), decision: keyNamesOf('decision'), topic: keyNamesOf('topic') };
const OWN_FIELDS = { task: taskFields, decision: decisionFields, topic: topicFields };

/** Never throws. There is no `record` when a problem is an error. */
export function parseRecord(
  key: string,
  saved: string,
  hash: string,
): { record?: WorkRecord; body: string; problems: Problem[] } {
  const role = roleOf(key);
  const refused = (faults: Fault[], body = ''): { body: string; problems: Problem[] } => {
    return { body, problems: inFile(key, faults) };
  };
  if (role.role !== 'record') return refused([error(1, 'stray', 'No record belongs at this path. Move the file.')]);
  if (saved.length * 3 > MAX_RECORD_BYTES && Buffer.byteLength(saved) > MAX_RECORD_BYTES) {
    const message = `It is larger than ${MAX_RECORD_BYTES / 1024 ** 2} MB. Move the long text to an attachment.`;
    return refused([error(1, 'limit', message)]);
  }
  const text = withLineFeeds(saved);
  const { block, bodyStart, body, entries, faults } = splitRecord(text);
  const conflict = findConflictMarker(text);
  if (conflict || faults.some(isError)) return refused(conflict ? [conflict] : faults, body);

  const fields = new Fields(entries);
  const title = fields.text('title') ?? findTitle(text.slice(0, block?.start ?? 0), body) ?? bare(role.id);
  const record = buildRecord(role, fields, { key, hash, title, links: compact(findLinks(key, body)) });
  fields.warnOfMisspeltKeys(KEY_NAMES[role.kind]);
  fields.warnOfNestedKeys(['status', 'enforce']);
  const lost = block ? findSecondFrontMatter(text, bodyStart) : findLostKeys(text);
  if (lost) fields.faults.push(lost);
  if (fields.faults.some(isError)) return refused(fields.faults, body);
  return { record, body, problems: inFile(key, fields.faults) };
}

/** The text after the front matter, with `\n` endings. It reads no YAML. */
export function bodyOf(saved: string): string {
  return findFrontMatter(withLineFeeds(saved)).body;
}

function buildRecord(
  { kind, id }: { kind: Kind; id: string },
  fields: Fields,
  { key, hash, title, links }: Pick<WorkRecord, 'key' | 'hash' | 'title' | 'links'>,
): WorkRecord {
  const scope = scopeOf(key);
  const uid = fields.word('uid');
  const created = fields.day('created');
  const updated = fields.day('updated');
  return {
    key,
    scope,
    id,
    hash,
    title,
    formerly: idsIn(fields, 'formerly', scope),
    refs: refsIn(fields, scope),
    links,
    ...OWN_FIELDS[kind](fields, scope),
    ...(uid && { uid }),
    ...(created && { created }),
    ...(updated && { updated }),
  };
}

/** The first heading, unless it only starts a standard section, and else the first line of text. */
function findTitle(preamble: string, body: string): string | undefined {
  const heading = findHeadings(body)[0] ?? findHeadings(preamble)[0];
  const title =
    heading?.name && standardRank(heading.name) < 0
      ? heading.name
      : /^(?!#{1,6} |```|~~~)[^\p{L}\p{N}\n]*[\p{L}\p{N}].*/mu.exec(withoutComments(body))?.[0];
  if (title === undefined) return undefined;
  const line = title.trim().replace(/^(?:[-*+>] +)+(?:\[.\] +)?/, '');
  const characters = [...line.slice(0, 2 * MAX_FALLBACK_TITLE_CHARACTERS + 1)];
  const isLong = characters.length > MAX_FALLBACK_TITLE_CHARACTERS;
  return detached(isLong ? `${characters.slice(0, MAX_FALLBACK_TITLE_CHARACTERS).join('')}…` : line);
}
