// Tells a body's prose from its code and comments in one linear pass. remark takes seconds over a long pasted log.
import { nextLine, type Span } from './lines.ts';

interface Region extends Span {
  /** A fence or comment that is never closed is `open`, and covers only its mark: it must not hide the rest. */
  readonly kind: 'fence' | 'code' | 'comment' | 'open-fence' | 'open-comment';
}

const MARKS = /(?<![^\n])[ \t]*(?:(?:[-*+]|\d{1,9}[.)]) +)?(`{3,20}(?![^\n]*`)|~{3,20}(?!~))|(?<!\\)(?:`+|<!--)/g;

export function findRegions(text: string): Region[] {
  const regions: Region[] = [];
  if (!/`|~~~|<!--/.test(text)) return regions;
  const neverClosed = new Set<string>();
  MARKS.lastIndex = 0;
  for (let match = MARKS.exec(text); match; match = MARKS.exec(text)) {
    const mark = match[1] ?? match[0];
    const after = MARKS.lastIndex;
    const start = after - mark.length;
    const kind = match[1] ? 'fence' : mark === '<!--' ? 'comment' : 'code';
    const end = neverClosed.has(kind + mark) ? undefined : FIND_END[kind](text, mark, after);
    if (end !== undefined) {
      regions.push({ kind, start, end });
      MARKS.lastIndex = end;
    } else if (kind !== 'code') {
      neverClosed.add(kind + mark);
      regions.push({ kind: `open-${kind}`, start, end: after });
    }
  }
  return regions;
}

const FIND_END: Record<'fence' | 'code' | 'comment', (text: string, mark: string, from: number) => number | undefined> =
  {
    fence(text, mark, from) {
      const closing = new RegExp(`\\n[ \\t]*${mark}${mark.charAt(0)}*(?=[ \\t\\r]*(?:\\n|$))`, 'g');
      closing.lastIndex = nextLine(text, from) - 1;
      return closing.test(text) ? closing.lastIndex : undefined;
    },
    code(text, mark, from) {
      const at = mark.length > 4 ? -1 : text.indexOf(mark, from);
      return at < 0 || text.slice(from, at).includes('\n') ? undefined : at + mark.length;
    },
    comment(text, _mark, from) {
      const at = text.indexOf('-->', from);
      return at < 0 ? undefined : at + '-->'.length;
    },
  };

/** The same length as `text`, with code and comments blotted out, so that a match's offset holds in both. */
export function proseOf(text: string, hidden: readonly Region['kind'][] = ['fence', 'code', 'comment']): string {
  const regions = findRegions(text).filter((region) => hidden.includes(region.kind));
  return replaceSpans(text, regions, ({ start, end }) => '\0'.repeat(end - start));
}

/** The spans are in order and do not overlap. */
export function replaceSpans<S extends Span>(text: string, spans: readonly S[], replace: (span: S) => string): string {
  let result = '';
  let kept = 0;
  for (const span of spans) {
    result += text.slice(kept, span.start) + replace(span);
    kept = span.end;
  }
  return result + text.slice(kept);
}
