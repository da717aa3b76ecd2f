import { oneLine } from '../../answers/lines.ts';
import { hashBytes } from '../../fs/hash.ts';
import type { WorkRecord } from '../../model/records.ts';
import { shellWord } from '../../model/shell-word.ts';
import type { KeptPrompt } from '../../store/usage.ts';

const KEY_CHARACTERS = 7;
const MAX_DETAILS = 10;
const MAX_DETAIL_CHARACTERS = 300;

/** Each kind's heading, the most harmful kind first: first what makes an agent do wrong, last what is only untidy. */
export const HEADINGS = {
  conflict: 'Decisions that may contradict each other',
  correction: 'Rules that were stated and not saved',
  'stale-file': 'Records that name a renamed or deleted file',
  proposal: 'Proposals, which bind nobody yet',
  duplicate: 'Near-duplicate decisions: supersede one',
  miss: 'Requests that did not bring the decision that was then read',
  'no-trigger': 'Decisions with no trigger, found only by their own words',
  'always-served': 'Decisions that most requests bring: narrow their triggers',
  'never-served': 'Decisions that no request, file or command has brought',
  overlap: 'Overlapping decisions: check that they agree',
  'dead-link': 'Dead links and sources',
  'undefined-topic': 'Topics with no file',
  'stale-task': 'Open tasks untouched for 7 days, with their commits',
  unticked: 'Unticked plan items in closed tasks',
};

export type FindingKind = keyof typeof HEADINGS;

/** In a fix, stands for text that the person has to give. */
export const PLACEHOLDER = 'TEXT';

/** One way to settle a finding. It is shown as a command, and `tidy --interactive` can run it. */
export interface Fix {
  readonly command: 'decision add' | 'decision set' | 'task set' | 'task done' | 'topic' | 'approve' | 'edit';
  /** The command's one positional argument: an id, a new decision's title, or the path to edit. */
  readonly subject: string;
  readonly flags?: Readonly<Record<string, string | true | readonly string[]>>;
}

/** An item of the queue, as `tidy --json` gives it. */
export interface Finding {
  readonly kind: FindingKind;
  readonly ids: readonly string[];
  readonly text: string;
  readonly details?: readonly string[];
  /** What `--dismiss` takes. It stays the same while the finding lasts. */
  readonly key: string;
  readonly command: string;
  readonly alternatives: readonly string[];
}

/** A finding with what is needed to act on it. */
export interface QueueItem extends Pick<Finding, 'kind' | 'text' | 'details'> {
  readonly records: readonly WorkRecord[];
  /** What tells it from other findings of its kind. By default its records alone do. */
  readonly about?: string;
  /** The most likely first. */
  readonly fixes: readonly Fix[];
  /** Present if it quotes a prompt, which must stay out of the store. */
  readonly prompt?: KeptPrompt;
}

export function keyOf({ kind, records, about }: QueueItem): string {
  const identities = kind === 'undefined-topic' ? [] : records.map(({ uid, id }) => uid ?? id).sort();
  return hashBytes(JSON.stringify([kind, identities, about])).slice(0, KEY_CHARACTERS);
}

export function findingOf(item: QueueItem): Finding {
  const { kind, records, text, details } = item;
  const [command = '', ...alternatives] = item.fixes.map(commandOf);
  return { kind, ids: records.map(({ id }) => id), text, details, key: keyOf(item), command, alternatives };
}

export function itemLines({ text, details = [] }: Pick<Finding, 'text' | 'details'>): string[] {
  const more = details.length > MAX_DETAILS ? [`and ${details.length - MAX_DETAILS} more`] : [];
  const lines = [...details.slice(0, MAX_DETAILS), ...more].map(
    (detail) => `  - ${oneLine(detail, MAX_DETAIL_CHARACTERS)}`,
  );
  return [`- ${oneLine(text)}`, ...lines];
}

export function commandOf({ command, subject, flags = {} }: Fix): string {
  const options = Object.entries(flags).flatMap(([name, value]) => {
    if (value === true) return `--${name}`;
    const values = typeof value === 'string' ? [value] : value.length > 0 ? value : [''];
    return values.map((each) => `--${name}${each.startsWith('-') ? '=' : ' '}${shellWord(each)}`);
  });
  return [command === 'edit' ? '$EDITOR' : `ctxstore ${command}`, shellWord(subject), ...options].join(' ');
}
