import type { TaskStatus } from '../../../model/records.ts';
import { findTaskStatus } from '../../../model/statuses.ts';

/** A status, and the text that is left without it. */
export interface MarkedStatus {
  readonly status: TaskStatus;
  readonly rest: string;
  /** What stood beside the status, such as the day it was done. */
  readonly remark?: string | undefined;
  /** The word could as well belong to the title. */
  readonly isGuess?: boolean;
}

const EMOJI = /[\p{Extended_Pictographic}✓☐]\uFE0F?/gu;
const BRACKETED = /[[(<{【（［〔「]((?:[-=]>|[^[\]()<>{}【】（）［］〔〕「」]){1,60})[\])>}】）］〕」]/g;
const SEPARATOR = /\s+[-–—/=>→.#]+\s|\s*(?:[:：,;…]|\.{3,}|[–—→])\s*|\s{2,}/g;
const LABEL = /^(?:status|state|상태|状態|ステータス)\s*[:：=]?\s*/i;
/** Words that start or end a title too rarely to be part of it. "open" and "closed" often do. */
const FIRST_WORD = /^(?:(TODO|DONE|WIP|DOING)|(완료|진행중|보류|完了|進行中|保留|未着手))\s+(.*)/;
const LAST_WORD =
  /(?:^|\s|(?<=[가-힣]{2})(?<!미)(?=완료))((?:진행|작업|보류) ?중|완료[됨함]?|미완료|보류|취소됨|예정|完了|進行中|保留|未着手|済み?|done|todo|wip|in progress|on hold|postponed|blocked|cancell?ed)[.!]*(?:\s+(\(?\d+[-/.]\d[\d\-/.]*\)?))?$/i;
/** Before a status, these say that it is not reached. */
const NEGATION =
  /\b(?:not|be|when|until|if|almost|half|partly|partially|mostly|nearly)$|(?:안|거의|일부|부분|절반|一部)$/i;
/** Wordings that a list uses, but that a record's `status` does not take. */
const PHRASES: readonly (readonly [RegExp, TaskStatus])[] = [
  [/^(?:완|완료함|(?:작업|적용|처리|조치) ?완료|해결됨|ok|fixed|100 ?%)$/i, 'done'],
  [/^(?:(?:검토|테스트|확인|적용|개발|조사) ?중|(?:일부|부분) ?완료|testing|in review)$/i, 'active'],
  [/^(?:미완|not done|not yet)$/i, 'todo'],
];
/** What makes a heading of a status: "Completed tasks", "진행 중인 작업 (3)". */
const HEADING_TAIL =
  /(?:\s*(?:된|한|인|した|の)?\s*(?:tasks?|items?|work|작업|항목|목록|것|タスク|作業)들?)?(?:\s*[(（].*[)）])?[\s\]>】:：]*$/i;

/** For text that is a status and nothing else: `Done`, `**완료**`, `✅ done`, `[x]`, `status: done`. */
export function findBareStatus(text: string): TaskStatus | undefined {
  const box = /^\[(.?)\]$/.exec(text.trim())?.[1];
  if (box !== undefined) return statusOfBox(box);
  const words = text.replace(/^[\s#@*_`"'[(<【（]+|[\s*_`"'\])>】）.!:：]+$/g, '').replace(LABEL, '');
  const letters = words.replace(EMOJI, '').trim();
  const phrased = PHRASES.find(([phrase]) => phrase.test(letters))?.[1];
  return phrased ?? findTaskStatus(letters || (words.match(EMOJI)?.[0] ?? ''));
}

/** The status that a line gives to the tasks under it. */
export function findHeadingStatus(line: string): TaskStatus | undefined {
  const words = line.replace(/[=\-─*]{2,}|^\s*[■□●◆]/g, '').trim();
  return findBareStatus(words) ?? findBareStatus(words.replace(HEADING_TAIL, ''));
}

export function statusOfBox(mark: string): TaskStatus | undefined {
  if (/^[xXvVoO✓✔]$/.test(mark)) return 'done';
  return ({ '': 'todo', ' ': 'todo', '/': 'active', '~': 'active', '>': 'postponed', '-': 'obsolete' } as const)[mark];
}

/** A status that may have a remark: `완료 2024-03-01`, `blocked: waiting for DNS`, `3/2 완료`, `wip -> done`. */
export function findOpeningStatus(text: string): Omit<MarkedStatus, 'rest'> | undefined {
  const whole = findBareStatus(text);
  if (whole) return { status: whole };
  const [, day, former, latest = ''] = /^(?:(\d+[-/.]\d[\d\-/.]*)\s|(.+?)(?:[-=]>|→))(.+)$/.exec(text.trim()) ?? [];
  const present = (day || findBareStatus(former ?? '')) && findBareStatus(latest);
  if (present) return day ? { status: present, remark: day } : { status: present };
  const [, words = '', remark = ''] =
    /^(.+?)(?:\s*[:：,]\s*|\s+-\s+|\s*(?=\()|\s+(?=\d+[-/.월月]|by\b))(.+)$/.exec(text.trim()) ?? [];
  const status = findBareStatus(words);
  return status && { status, remark };
}

/** The status in a task's line. Words count before emoji, which are decoration as often as not. */
export function findMarkedStatus(text: string): MarkedStatus | undefined {
  const emoji = [...text.matchAll(EMOJI)].find(([each]) => findTaskStatus(each));
  const plain = emoji ? text.replace(emoji[0], '  ').trim() : text.trim();
  const worded = inBrackets(plain) ?? setApart(plain);
  if (worded) return worded;
  const byEmoji = emoji && findTaskStatus(emoji[0]);
  const last = asBareWord(plain);
  if (byEmoji) return { status: byEmoji, rest: last?.status === byEmoji ? last.rest : plain };
  return last;
}

function inBrackets(text: string): MarkedStatus | undefined {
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
function setApart(text: string): MarkedStatus | undefined {
  const cuts = [...text.matchAll(SEPARATOR)].slice(0, 20);
  for (const { 0: separator, index } of cuts.toReversed()) {
    const found = findOpeningStatus(text.slice(index + separator.length));
    if (found && index > 0) return { ...found, rest: text.slice(0, index).replace(/\s(?:status|상태|状態)$/i, '') };
  }
  const [first] = cuts;
  const status = first && findBareStatus(text.slice(0, first.index));
  return status ? { status, rest: text.slice(first.index + first[0].length) } : undefined;
}

function asBareWord(text: string): MarkedStatus | undefined {
  const [, tag = ''] = /(?:^|\s)([#@]\S+|[A-Z]{3,}|\*\*[^*]+\*\*)$/.exec(text) ?? [];
  const tagged = findBareStatus(tag);
  if (tagged) return { status: tagged, rest: text.slice(0, -tag.length) };
  const [, shouted, other, title = ''] = FIRST_WORD.exec(text) ?? [];
  const first = findTaskStatus(shouted ?? other ?? '');
  if (first) return { status: first, rest: title, isGuess: !shouted };
  const last = LAST_WORD.exec(text);
  const status = findBareStatus(last?.[1] ?? '');
  if (!status) return undefined;
  const rest = text.slice(0, last?.index);
  return NEGATION.test(rest) ? undefined : { status, rest, remark: last?.[2], isGuess: rest !== '' };
}
