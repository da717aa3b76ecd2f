// An entry is one line: `- 2026-01-05T09:30:00.000Z note {"name":"value"}: text`. Git's union merge shares the lines
// that two additions have in common, so entries of several lines would come out mixed.
import type { LogEntry } from '../model/records.ts';
import { withLineFeeds } from './lines.ts';

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const ENTRY = new RegExp(
  String.raw`^[-*+] +(\d{4}-\d\d-\d\d(?:[T ]\d\d:[\d:.]*\d(?:Z|[-+]\d\d:?\d\d)?)?)` +
    String.raw`(?:(?: ([\p{L}\p{N}_-]+|${STRING}))?(?: (\{(?:${STRING}:${STRING},?)+\}))?:(?: |$)| +|$)`,
  'u',
);
const ESCAPES: Readonly<Record<string, string>> = { '\n': '<br>', '\r': '&#13;', '<': '&lt;', '&': '&amp;' };
const UNESCAPES = Object.fromEntries(Object.entries(ESCAPES).map(([plain, escaped]) => [escaped, plain]));

/** In the file's order. Indented lines that a person adds belong to the entry above; other lines are passed over. */
export function parseLog(text: string): LogEntry[] {
  const entries: (LogEntry & { text: string })[] = [];
  for (const line of withLineFeeds(text).split('\n')) {
    const match = ENTRY.exec(line);
    const last = entries.at(-1);
    if (match) entries.push(readEntry(match));
    else if (last && /^(?: {2}|\t)\s*\S/.test(line)) last.text += `\n${line.replace(/^(?: {2}|\t)/, '')}`;
  }
  return entries;
}

/** One line, with its `\n`. */
export function formatLogEntry({ time, kind, text, fields }: LogEntry): string {
  const name = /^[\p{L}\p{N}_-]+$/u.test(kind) ? kind : JSON.stringify(kind);
  const named = Object.keys(fields).length > 0 ? ` ${JSON.stringify(fields)}` : '';
  const line = text.replace(/[\n\r]|<(?=br>)|&(?=lt;|amp;|#13;)/g, (plain) => ESCAPES[plain] ?? plain);
  return `- ${time} ${name}${named}:${line && ` ${line}`}\n`;
}

function readEntry(match: RegExpExecArray): LogEntry {
  const [head, time = '', kind = 'note', fields = '{}'] = match;
  return {
    time: time.replace(' ', 'T'),
    kind: kind.startsWith('"') ? readJson(kind, kind) : kind,
    text: match.input.slice(head.length).replace(/<br>|&(?:lt|amp|#13);/g, (escaped) => UNESCAPES[escaped] ?? escaped),
    fields: readJson(fields, {}),
  };
}

function readJson<T>(json: string, otherwise: T): T {
  try {
    return JSON.parse(json);
  } catch {
    return otherwise;
  }
}
