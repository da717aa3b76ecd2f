import { parseRecord } from '../../src/markdown/parse-record.ts';

export const DECISION = 'decisions/D1.md';
export const TASK = 'tasks/T1/task.md';

export const file = (keys, body = 'Body.\n') => `---\n${keys}\n---\n${body}`;
export const parse = (text, key = DECISION) => parseRecord(key, text, 'hash');
/** Problems as `line severity code`, which is what a test can hold them to. */
export const summary = ({ problems }) => problems.map(({ line, severity, code }) => `${line} ${severity} ${code}`);

/** The record of a file that must draw no problem. */
export function clean(text, key) {
  const { record, problems } = parse(text, key);
  if (problems.length > 0) throw new Error(JSON.stringify(problems));
  return record;
}
