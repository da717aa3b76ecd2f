// A block of `key: value` lines, cut into entries. Reading each by itself gives every fault its line, and tells an
// edit which bytes belong to which key.
import { holdsFreeText, keyName } from './key-spelling.ts';
import { asSeen, error, type LineProblem, nextLine, type Span, shown } from './lines.ts';
import { startsWithQuote, withoutQuotes } from './lists.ts';
import {
  findBullet,
  isBlankOrComment,
  isMap,
  isOpen,
  isTags,
  readValue,
  readYaml,
  withoutComment,
  type YamlResult,
} from './values.ts';

/** Its span covers whole lines, without the comments and blank lines that follow it. */
export interface YamlEntry extends Span {
  /** As typed. */
  readonly key: string;
  /** As `keyName` spells it. */
  readonly name: string;
  readonly line: number;
  /** The key's line up to and including the colon. */
  readonly head: string;
  /** The rest of that line, without its comment. */
  readonly inline: string;
  readonly below: readonly string[];
  /** A string, or lists and maps of strings. Nothing if it could not be read. */
  readonly value: unknown;
}

type OpenEntry = { -readonly [Field in keyof YamlEntry]: YamlEntry[Field] } & {
  below: string[];
  indent: number;
  open: boolean;
};

const KEY = /^(\s*)("[^"]*"|'[^']*'|[\p{L}\p{N}_$@<][^:：]{0,80})[ \t]*[:：]/u;
const QUOTED = /"(?:[^"\\\n]|\\.)*"?/g;
const ANCHOR = /(?<=(?:[:,-] |\[)&)[\w-]+/g;
const ALIAS = /(?<=(?:[:,-] |[[,])\*)[\w-]+/g;

/** `firstLine` is the number, in its file, of the block's first line. Offsets are within the block. */
export function readEntries(block: string, firstLine: number): { entries: YamlEntry[]; faults: LineProblem[] } {
  const faults: LineProblem[] = [];
  const entries = cutEntries(block, firstLine, faults);
  const anchored = block.includes('&') ? readAnchored(block, entries) : undefined;
  for (const entry of entries) {
    const reading =
      anchored?.get(entry) ?? readValue(asSeen(entry.inline), entry.below.map(asSeen), holdsFreeText(entry.name));
    entry.value = reading.value;
    if (reading.fault !== undefined) faults.push(unreadable(entry, reading));
  }
  return { entries, faults };
}

export function findKey(line: string): string | undefined {
  const typed = KEY.exec(line)?.[2];
  return typed && withoutQuotes(typed.trim());
}

/** Which of two values was meant cannot be told, so neither is used. */
export function findDuplicates(entries: readonly YamlEntry[], matters: (name: string) => boolean): LineProblem[] {
  const seen = new Map<string, YamlEntry>();
  return entries.flatMap((entry) => {
    const first = seen.get(entry.name);
    if (!first) seen.set(entry.name, entry);
    if (!first || !matters(entry.name)) return [];
    const message = `${shown(entry.key)} repeats ${shown(first.key)} of line ${first.line}. Keep one of the two.`;
    return error(entry.line, 'duplicate-key', message);
  });
}

function cutEntries(block: string, firstLine: number, faults: LineProblem[]): OpenEntry[] {
  const entries: OpenEntry[] = [];
  let skipped: string[] = [];
  for (let start = 0, end = 0, line = firstLine; start < block.length; start = end, line++) {
    end = nextLine(block, start);
    const text = block.slice(start, end).replace(/\r?\n$/, '');
    const last = entries.at(-1);
    const match = KEY.exec(text);
    if (last && continues(last, text, match !== null)) {
      for (const each of [...skipped, text]) last.below.push(each);
      if (!isBlankOrComment(text) || isText(last)) last.end = end;
    } else if (isBlankOrComment(text)) {
      skipped.push(text);
      continue;
    } else if (match) {
      entries.push(startEntry(match, { start, end }, line));
    } else if (faults.length === 0) {
      const message = `${shown(text)} is not a "key: value" line. Mend it, or put "#" before it.`;
      faults.push(error(line, 'bad-yaml', message));
    }
    skipped = [];
  }
  return entries;
}

function startEntry(match: RegExpExecArray, { start, end }: Span, line: number): OpenEntry {
  const [head, indent = '', typed = ''] = match;
  const key = withoutQuotes(typed.trim());
  const name = keyName(asSeen(key));
  const rest = match.input.slice(head.length);
  const inline = name === 'topics' && isTags(rest) ? rest.trim() : withoutComment(rest, holdsFreeText(name));
  const open = isOpen(inline) || isTags(inline);
  return {
    key,
    name,
    line,
    start,
    end,
    head,
    inline,
    below: [],
    value: undefined,
    indent: indent.length,
    open,
  };
}

function isText({ inline }: OpenEntry): boolean {
  return /^[|>]/.test(inline) || startsWithQuote(inline);
}

function continues(entry: OpenEntry, line: string, isKey: boolean): boolean {
  const isIndented = line.search(/\S/) > entry.indent;
  // Inside text of several lines, a "#" starts no comment.
  if (isBlankOrComment(line)) return isIndented && entry.open && (isText(entry) || entry.below.length > 0);
  // A key that is indented by mistake, under a finished value, is still a key.
  if (isIndented) return entry.open || (!isKey && findBullet(line) === undefined);
  return !isKey && entry.open && (entry.inline !== '' || findBullet(line) !== undefined);
}

/** The entries that set or use an anchor are read together. Without an anchor, `*.conf` is a glob and no alias. */
function readAnchored(block: string, entries: readonly YamlEntry[]): Map<YamlEntry, YamlResult> {
  const source = ({ start, end }: YamlEntry): string => block.slice(start, end);
  const names = (text: string, pattern: RegExp): string[] => text.replace(QUOTED, '').match(pattern) ?? [];
  const anchors = new Set(names(block, ANCHOR));
  const usesAlias = (entry: YamlEntry): boolean => names(source(entry), ALIAS).some((name) => anchors.has(name));
  const linked = entries.filter((entry) => usesAlias(entry) || names(source(entry), ANCHOR).length > 0);
  if (!linked.some((entry) => usesAlias(entry) || /^&[\w-]+ /.test(entry.inline))) return new Map();
  const whole = readYaml(linked.map(source).join(''));
  return new Map(linked.map((entry) => [entry, isMap(whole.value) ? { value: whole.value[entry.key] } : whole]));
}

function unreadable({ key, line }: YamlEntry, { fault, isLimit }: YamlResult & { fault: string }): LineProblem {
  return isLimit
    ? error(line, 'limit', `The value of ${shown(key)} is refused: ${fault}. Write it out plainly.`)
    : error(line, 'bad-yaml', `The value of ${shown(key)} cannot be read: ${fault}. Mend it, or put it in quotes.`);
}
