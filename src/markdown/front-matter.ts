import { MAX_FRONT_MATTER_BYTES } from '../model/limits.ts';
import { type Entry, findDuplicates, findKey, readEntries } from './entries.ts';
import { isRecordKey, keyName } from './key-spelling.ts';
import { grayMatter } from './libraries.ts';
import { error, type Fault, lineAt, nextLine, type Span, withLineFeeds } from './lines.ts';

interface FrontMatter {
  /** The lines between the two `---`, if there are such lines. */
  readonly block?: Span;
  readonly bodyStart: number;
  readonly faults: readonly Fault[];
}

const ABSENT: FrontMatter = { bodyStart: 0, faults: [] };
const OPENING = /^-{3,}[ \t]*([a-z]*)$|^\+{3}$/i;
// gray-matter only finds the block. Given options it keeps no cache, and given a bare "---" it picks no other engine,
// so `---js` never runs. The block is read afterwards, entry by entry, and only when its values are wanted.
const FIND_ONLY = { engines: { yaml: () => ({}), javascript: () => ({}) } };

/** For any markdown file. Keys are as `keyName` spells them if they are a record's, and otherwise in lower case. */
export function readFrontMatter(text: string): { values: Record<string, unknown>; body: string; problems: Fault[] } {
  const { entries, body, faults } = splitRecord(withLineFeeds(text));
  const read = entries.filter((entry) => entry.value !== undefined);
  const pairs = read.map(({ key, name, value }) => [isRecordKey(name) ? name : key.toLowerCase(), value]);
  return { values: Object.fromEntries(pairs), body, problems: faults };
}

/** The entries' offsets count from the start of the block. */
export function splitRecord(text: string): FrontMatter & { entries: Entry[]; body: string; faults: Fault[] } {
  const { block, bodyStart, faults } = findFrontMatter(text);
  const body = text.slice(bodyStart);
  if (!block) return { bodyStart, body, entries: [], faults: [...faults] };
  const read = readEntries(text.slice(block.start, block.end), lineAt(text, block.start));
  const duplicates = findDuplicates(read.entries, isRecordKey);
  return { block, bodyStart, body, entries: read.entries, faults: [...read.faults, ...duplicates] };
}

export function findFrontMatter(text: string): FrontMatter {
  const { offset, passedHeading } = skipPreamble(text);
  const start = nextLine(text, offset);
  const opening = OPENING.exec(text.slice(offset, start).trim());
  // Under a heading, "---" is as likely a rule across the page.
  if (!opening || (passedHeading && !looksLikeKeys(text.slice(start, start + 1000)))) return ABSENT;
  const refuse = (code: string, message: string): FrontMatter => ({
    bodyStart: 0,
    faults: [error(lineAt(text, offset), code, message)],
  });
  if (!/^(?:ya?ml)?$/i.test(opening[1] ?? 'toml')) {
    return refuse(
      'bad-front-matter',
      `Front matter that starts with "${opening[0]}" is not read. Write YAML under "---".`,
    );
  }
  const end = start + blockLength(text.slice(start, start + MAX_FRONT_MATTER_BYTES + 4));
  const bodyStart = nextLine(text, end);
  const isClosed = /^-{3,}\s*$/.test(text.slice(end, bodyStart));
  if (Buffer.byteLength(text.slice(start, end)) > MAX_FRONT_MATTER_BYTES) {
    const limit = `${MAX_FRONT_MATTER_BYTES / 1024} KB`;
    return refuse(
      'limit',
      `The front matter does not end within ${limit}. Close it with "---", and keep long text below it.`,
    );
  }
  if (isClosed) return { block: { start, end }, bodyStart, faults: [] };
  return refuse('unclosed-front-matter', 'The front matter is never closed. Add a line of "---" after its last key.');
}

/** Up to the first line that starts with "---", or all of it. */
function blockLength(rest: string): number {
  // gray-matter takes quadratic time over a run of blank lines, so it sees a stand-in of the same length.
  const standIn = rest.replace(/\n\s{16,}/g, (run) => `\n${'x'.repeat(run.length - 2)}${run.at(-1)}`);
  return grayMatter()(`---\n${standIn}`, FIND_ONLY).matter.length;
}

/** Blank lines, comments and a heading may stand above the front matter. */
function skipPreamble(text: string): { offset: number; passedHeading: boolean } {
  let offset = 0;
  let passedHeading = false;
  while (offset < text.length) {
    const line = text.slice(offset, nextLine(text, offset)).trim();
    const commentEnd = line.startsWith('<!--') ? text.indexOf('-->', offset) : -1;
    if (/^(?:#|\/\/)/.test(line)) passedHeading = true;
    else if (line !== '' && commentEnd < 0) break;
    offset = nextLine(text, Math.max(offset, commentEnd));
  }
  return { offset, passedHeading };
}

function looksLikeKeys(rest: string): boolean {
  const [block = ''] = rest.split('\n---', 1);
  const lines = block.split('\n').filter((line) => !line.startsWith('#'));
  const keys = lines.map(findKey);
  return keys[0] !== undefined && keys.some((key) => isRecordKey(keyName(key ?? '')));
}
