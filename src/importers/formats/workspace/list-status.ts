import type { TaskStatus } from '../../../model/records.ts';
import { findTaskStatus } from '../../../model/statuses.ts';

/** A status, and the text that is left without it. */
export interface Marked {
  readonly status: TaskStatus;
  readonly rest: string;
  /** What stood beside the status, such as the day it was done. */
  readonly remark?: string;
  /** The word could as well belong to the title. */
  readonly isGuess?: boolean;
}

const EMOJI = /[\p{Extended_Pictographic}✓☐]\uFE0F?/gu;
const BRACKETED = /[[(<{【（［〔「]([^[\]()<>{}【】（）［］〔〕「」]{1,60})[\])>}】）］〕」]/g;
const SEPARATOR = /\s[-–—/=>→.]+\s|\s*(?:[:：,;…]|\.{3,}|[–—→])\s*|\s{2,}/g;
const LABEL = /^(?:status|state|상태|状態|ステータス)\s*[:：=]?\s*/i;
/** Words that start or end a title too rarely to be part of it. "open" and "closed" often do. */
const FIRST_WORD = /^(?:(TODO|DONE|WIP|DOING)|(완료|진행중|보류|完了|進行中|保留|未着手))\s+(.*)/;
const LAST_WORD =
  /(?:^|\s)((?:진행|작업|보류) ?중|완료됨?|미완료|보류|취소됨|예정|完了|進行中|保留|未着手|済み?|done|todo|wip|in progress|on hold|postponed|blocked|cancell?ed)\.?$/i;

/** For text that is a status and nothing else: `Done`, `**완료**`, `✅ done`, `[x]`, `status: done`. */
export function findBareStatus(text: string): TaskStatus | undefined {
  const box = /^\[(.?)\]$/.exec(text.trim())?.[1];
  if (box !== undefined) return statusOfBox(box);
  const words = text.replace(/^[\s#@*_`"'[(<【（]+|[\s*_`"'\])>】）.!:：]+$/g, '').replace(LABEL, '');
  const letters = words.replace(EMOJI, '').trim();
  return findTaskStatus(letters || (words.match(EMOJI)?.[0] ?? ''));
}

export function statusOfBox(mark: string): TaskStatus | undefined {
  if (/^[xXvVoO✓✔]$/.test(mark)) return 'done';
  return ({ '': 'todo', ' ': 'todo', '/': 'active', '~': 'active', '>': 'postponed', '-': 'obsolete' } as const)[mark];
}

/** A status that may have a remark after it: `완료 2024-03-01`, `blocked: waiting for DNS`. */
export function findOpeningStatus(text: string): Omit<Marked, 'rest'> | undefined {
  const whole = findBareStatus(text);
  if (whole) return { status: whole };
  const [, words = '', remark = ''] =
    /^(.+?)(?:\s*[:：,]\s*|\s+-\s+|\s*(?=\()|\s+(?=\d+[-/.월月]|by\b))(.+)$/.exec(text.trim()) ?? [];
  const status = findBareStatus(words);
  return status && { status, remark };
}

/** The status in a task's line. Words count before emoji, which are decoration as often as not. */
export function findMarkedStatus(text: string): Marked | undefined {
  const emoji = [...text.matchAll(EMOJI)].find(([each]) => findTaskStatus(each));
  const plain = emoji ? text.replace(emoji[0], '  ').trim() : text.trim();
  const worded = inBrackets(plain) ?? setApart(plain);
  if (worded) return worded;
  const byEmoji = emoji && findTaskStatus(emoji[0]);
  const last = asBareWord(plain);
  if (byEmoji) return { status: byEmoji, rest: last?.status === byEmoji ? last.rest : plain };
  return last;
}

function inBrackets(text: string): Marked | undefined {
  for (const { 0: written, 1: inner = '', index } of text.matchAll(BRACKETED)) {
    const rest = `${text.slice(0, index)} ${text.slice(index + written.length)}`;
    // In the middle of a title, round brackets hold an aside: "ports (open) review".
    const isAside =
      /^[(（]/.test(written) &&
      /\p{L}/u.test(text.slice(0, index)) &&
      /^\s*\p{L}/u.test(text.slice(index + written.length));
    const found = /^\[.\]$/.test(written) ? findOpeningStatus(written) : findOpeningStatus(inner);
    if (found && !isAside) return { ...found, rest };
  }
  return undefined;
}

/** After the last separator but a remark's, or before the first. */
function setApart(text: string): Marked | undefined {
  const cuts = [...text.matchAll(SEPARATOR)].slice(0, 20);
  for (const { 0: separator, index } of cuts.toReversed()) {
    const found = findOpeningStatus(text.slice(index + separator.length));
    if (found && index > 0) return { ...found, rest: text.slice(0, index).replace(/\s(?:status|상태|状態)$/i, '') };
  }
  const [first] = cuts;
  const status = first && findBareStatus(text.slice(0, first.index));
  return status ? { status, rest: text.slice(first.index + first[0].length) } : undefined;
}

function asBareWord(text: string): Marked | undefined {
  const [, tag = ''] = /(?:^|\s)([#@]\S+|[A-Z]{3,}|\*\*[^*]+\*\*)$/.exec(text) ?? [];
  const tagged = findBareStatus(tag);
  if (tagged) return { status: tagged, rest: text.slice(0, -tag.length) };
  const [, shouted, other, title = ''] = FIRST_WORD.exec(text) ?? [];
  const first = findTaskStatus(shouted ?? other ?? '');
  if (first) return { status: first, rest: title, isGuess: !shouted };
  const last = LAST_WORD.exec(text);
  const status = findTaskStatus(last?.[1] ?? '');
  if (!status) return undefined;
  const rest = text.slice(0, last?.index);
  // "not done" and "to be done" say the opposite.
  return /\b(?:not|be|when|until|if|almost|half)$|(?:안|거의)$/i.test(rest)
    ? undefined
    : { status, rest, isGuess: rest !== '' };
}
