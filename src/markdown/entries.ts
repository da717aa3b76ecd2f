// A block of `key: value` lines, cut into entries. Reading each by itself gives every fault its line, and tells an
// edit which bytes belong to which key.
import { keyName } from './keys.ts';
import { error, type Fault, nextLine, type Span, shown } from './lines.ts';
import { withoutQuotes } from './lists.ts';
import { findBullet, isBlankOrComment, isOpen, readValue, withoutComment } from './values.ts';
import { isMap, type Reading, readYaml } from './yaml-engine.ts';

/** Its span covers whole lines, without the comments and blank lines that follow it. */
export interface Entry extends Span {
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

type Draft = { -readonly [Field in keyof Entry]: Entry[Field] } & { below: string[]; indent: number; open: boolean };

const KEY = /^(\s*)("[^"]*"|'[^']*'|[\p{L}\p{N}_$@<][^:：]{0,80})[ \t]*[:：]/u;

/** `firstLine` is the number, in its file, of the block's first line. Offsets are within the block. */
export function readEntries(block: string, firstLine: number): { entries: Entry[]; faults: Fault[] } {
  const faults: Fault[] = [];
  const entries = cutEntries(block, firstLine, faults);
  const anchored = usesAliases(block) ? readYaml(block) : undefined;
  if (anchored?.fault !== undefined) return { entries, faults: [unreadable('The YAML', firstLine, anchored)] };
  for (const entry of entries) {
    const reading = isMap(anchored?.value)
      ? { value: anchored.value[entry.key] }
      : readValue(entry.inline, entry.below);
    entry.value = reading.value;
    if (reading.fault !== undefined) faults.push(unreadable(`The value of ${shown(entry.key)}`, entry.line, reading));
  }
  return { entries, faults };
}

export function findKey(line: string): string | undefined {
  const typed = KEY.exec(line)?.[2];
  return typed && withoutQuotes(typed.trim());
}

/** Which of two values was meant cannot be told, so neither is used. */
export function findDuplicates(entries: readonly Entry[], matters: (name: string) => boolean): Fault[] {
  const seen = new Map<string, Entry>();
  return entries.flatMap((entry) => {
    const first = seen.get(entry.name);
    if (!first) seen.set(entry.name, entry);
    if (!first || !matters(entry.name)) return [];
    const message = `${shown(entry.key)} repeats ${shown(first.key)} of line ${first.line}. Keep one of the two.`;
    return error(entry.line, 'duplicate-key', message);
  });
}

function cutEntries(block: string, firstLine: number, faults: Fault[]): Draft[] {
  const entries: Draft[] = [];
  let skipped: string[] = [];
  for (let start = 0, end = 0, line = firstLine; start < block.length; start = end, line++) {
    end = nextLine(block, start);
    const text = block.slice(start, end).trimEnd();
    const last = entries.at(-1);
    if (isBlankOrComment(text) && !isInBlockScalar(last, text)) {
      skipped.push(text);
      continue;
    }
    const match = KEY.exec(text);
    if (last && continues(last, text, match !== null)) {
      for (const each of [...skipped, text]) last.below.push(each);
      last.end = end;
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

function startEntry(match: RegExpExecArray, { start, end }: Span, line: number): Draft {
  const [head, indent = '', typed = ''] = match;
  const key = withoutQuotes(typed.trim());
  const inline = withoutComment(match.input.slice(head.length));
  const open = isOpen(inline);
  return {
    key,
    name: keyName(key),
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

function isInBlockScalar(entry: Draft | undefined, line: string): boolean {
  return entry?.open === true && /^[|>]/.test(entry.inline) && line.search(/\S/) > entry.indent;
}

/** A key that is indented by a slip, under a finished value, is still a key. */
function continues(entry: Draft, line: string, isKey: boolean): boolean {
  if (line.search(/\S/) > entry.indent) return entry.open || (!isKey && findBullet(line) === undefined);
  return !isKey && entry.open && (entry.inline !== '' || findBullet(line) !== undefined);
}

/** `*.conf` and `R&D` are text, unless one really names the other. */
function usesAliases(block: string): boolean {
  if (!block.includes('&')) return false;
  const unquoted = block.replace(/"(?:[^"\\\n]|\\.)*"?/g, '');
  const anchors = new Set(unquoted.match(/(?<=(?:[:,-] |\[)&)[\w-]+/g));
  return unquoted.match(/(?<=(?:[:,-] |[[,])\*)[\w-]+/g)?.some((name) => anchors.has(name)) ?? false;
}

function unreadable(what: string, line: number, reading: Reading & { fault: string }): Fault {
  return reading.isLimit
    ? error(line, 'limit', `${what} is refused: ${reading.fault}. Write it out plainly.`)
    : error(line, 'bad-yaml', `${what} cannot be read: ${reading.fault}. Mend it, or put it in quotes.`);
}
