import { MAX_FRONT_MATTER_BYTES } from '../model/limits.ts';
import { findDuplicates, findKey, readEntries, type YamlEntry } from './entries.ts';
import { isRecordKey, keyName } from './key-spelling.ts';
import { error, type LineProblem, lineAt, nextLine, type Span, withLineFeeds } from './lines.ts';

interface FrontMatter {
  /** The lines between the two `---`, if there are such lines. */
  readonly block?: Span;
  /** Their offsets count from the start of the block. */
  readonly entries: YamlEntry[];
  readonly bodyStart: number;
  readonly body: string;
  readonly faults: LineProblem[];
}

type ParseBlock = typeof readEntries;

const OPENING = /^-{3,}[ \t]*([a-z]*)$|^\+{3}$/i;
/** gray-matter takes quadratic time over a run of blank lines. */
const MAX_BLANK_LINES = 200;

// Loaded on demand: a hook that finds everything in the cache parses nothing.
const grayMatter = (): typeof import('gray-matter') => require('gray-matter');

/** For any markdown file. Keys are as `keyName` spells them if they are a record's, and otherwise in lower case. */
export function readFrontMatter(text: string): {
  values: Record<string, unknown>;
  body: string;
  problems: LineProblem[];
} {
  const { entries, body, faults } = splitRecord(withLineFeeds(text));
  const read = entries.filter((entry) => entry.value !== undefined);
  const pairs = read.map(({ key, name, value }) => [isRecordKey(name) ? name : key.toLowerCase(), value]);
  return { values: Object.fromEntries(pairs), body, problems: faults };
}

/** Where the front matter and the body are. It reads no YAML, so there are no entries. */
export function findFrontMatter(text: string): FrontMatter {
  return split(text, () => ({ entries: [], faults: [] }));
}

export function splitRecord(text: string): FrontMatter {
  const parts = split(text, readEntries);
  return { ...parts, faults: [...parts.faults, ...findDuplicates(parts.entries, isRecordKey)] };
}

function split(text: string, parseBlock: ParseBlock): FrontMatter {
  const { offset, passedHeading } = skipPreamble(text);
  const start = nextLine(text, offset);
  const opening = OPENING.exec(text.slice(offset, start).trim());
  const absent: FrontMatter = { entries: [], bodyStart: 0, body: text, faults: [] };
  // Under a heading, "---" is as likely a rule across the page.
  if (!opening || (passedHeading && !looksLikeKeys(text.slice(start, start + 1000)))) return absent;
  const line = lineAt(text, offset);
  const refuse = (code: string, message: string): FrontMatter => ({ ...absent, faults: [error(line, code, message)] });
  if (!/^(?:ya?ml)?$/i.test(opening[1] ?? 'toml')) {
    return refuse(
      'bad-front-matter',
      `Front matter that starts with "${opening[0]}" is not read. Write YAML under "---".`,
    );
  }
  const head = text.slice(text.indexOf('-', offset), start + MAX_FRONT_MATTER_BYTES + 4);
  if (hasLongGap(head)) {
    return refuse('limit', `The front matter has more than ${MAX_BLANK_LINES} blank lines in a row. Remove them.`);
  }
  const { matter, data } = grayMatter()(head, {
    // The whole opening line is the delimiter, so nothing on it can choose another engine.
    delimiters: [opening[0], '---'],
    engines: {
      yaml: (block) => parseBlock(`${block}\n`.slice(nextLine(`${block}\n`, 0)), line + 1),
      javascript: () => ({}),
    },
  });
  const end = Math.min(text.indexOf('-', offset) + opening[0].length + matter.length + 1, text.length);
  const bodyStart = nextLine(text, end);
  if (Buffer.byteLength(text.slice(start, end)) > MAX_FRONT_MATTER_BYTES) {
    const limit = `${MAX_FRONT_MATTER_BYTES / 1024} KB`;
    return refuse(
      'limit',
      `The front matter does not end within ${limit}. Close it with "---", and keep long text below it.`,
    );
  }
  if (!/^-{3,}\s*$/.test(text.slice(end, bodyStart))) {
    return refuse('unclosed-front-matter', 'The front matter is never closed. Add a line of "---" after its last key.');
  }
  const { entries = [], faults = [] }: Partial<ReturnType<ParseBlock>> = data;
  return { block: { start, end }, entries, bodyStart, body: text.slice(bodyStart), faults };
}

function hasLongGap(head: string): boolean {
  const [block = ''] = head.split('\n---', 1);
  const gaps = block.match(/\s{200,}/g) ?? [];
  return gaps.some((gap) => gap.split(/\r\n|[\r\n\u2028\u2029]/).length > MAX_BLANK_LINES + 2);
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
