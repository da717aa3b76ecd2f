import type { Problem } from '../model/problems.ts';

/** A problem in a text whose file is not known here. */
export type LineProblem = Omit<Problem, 'key' | 'line'> & { readonly line: number };

export interface Span {
  readonly start: number;
  readonly end: number;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
const UNSEEN = /[\0\u00a0\u202f\u200b\u2060\ufeff]|\x1b\[[\d;]*m/g;

export function error(line: number, code: string, message: string): LineProblem {
  return { line, severity: 'error', code, message };
}

export function warning(line: number, code: string, message: string): LineProblem {
  return { line, severity: 'warning', code, message };
}

export function isError(fault: LineProblem): boolean {
  return fault.severity === 'error';
}

export function inFile(key: string, faults: readonly LineProblem[]): Problem[] {
  return faults.map((fault) => ({ key, ...fault })).sort((a, b) => a.line - b.line);
}

/** Someone's text inside a message: short, quoted and on one line. */
export function shown(text: string): string {
  const line = text.trim();
  return JSON.stringify(line.length > 60 ? `${line.slice(0, 60)}…` : line);
}

export function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

/** Text pasted from a web page or a terminal brings characters that nobody sees, and a trigger with one never fires. */
export function asSeen(text: string): string {
  return text.replace(UNSEEN, (found) => (found === '\u00a0' || found === '\u202f' ? ' ' : ''));
}

export function lineAt(text: string, offset: number): number {
  let line = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
  return line;
}

/** Where the line after the one at `offset` starts, or the end of the text. */
export function nextLine(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

/** Drops blank lines at the start and all space at the end. The first line keeps its indent, which may mean code. */
export function trimLines(text: string): string {
  const trimmed = text.trimEnd();
  return trimmed.slice(trimmed.lastIndexOf('\n', trimmed.length - trimmed.trimStart().length) + 1);
}

/** A copy that does not keep alive the whole file that V8 sliced it from, in the composed form that queries use. */
export function detached(text: string): string {
  return ` ${text}`.normalize('NFC').slice(1);
}
