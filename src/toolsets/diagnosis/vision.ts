import type { Budget } from '../../answers/budget.ts';
import { headed, oneLine } from '../../answers/lines.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { StoreError } from '../../model/errors.ts';
import { scopeOf } from '../../model/ids.ts';
import type { Task } from '../../model/records.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { numbered, type Vision } from './verdict.ts';

/** The first match wins, so "Non-goals" is not taken for "Goals". */
const HEADINGS = {
  forbidden:
    /forbid|prohibit|non-? ?goal|out of scope|off.limits|\bnever\b|금지|하지 (?:않|말)|안 ?할|비목표|범위 (?:밖|외)|禁止/,
  criteria: /criteri|principles|기준|원칙|基準/,
  purpose: /purpose|mission|\bgoals?\b|목적|목표|目的|^(?:vision|비전)$/,
};
const MAX_PURPOSE_CHARACTERS = 1000;
const WHAT_TO_WRITE =
  'Ask the person to write it: "## Purpose" with a sentence, then "## Criteria" and "## Forbidden", each with a list.';

/** Where there are no criteria, the purpose is the only one. */
export async function getVision(workgraph: Workgraph, task: Task): Promise<Vision> {
  const file = workgraph.files('vision').find(({ key }) => scopeOf(key) === task.scope);
  if (!file) throw new StoreError('not-found', 'There is no .workgraph/vision.md to judge by.', WHAT_TO_WRITE);
  const { readListings } = await import('./listings.ts');
  const listings = readListings(bodyOf(workgraph.text(file.key)), HEADINGS);
  const [purposes = [], criteria = [], forbidden = []] = [listings.purpose, listings.criteria, listings.forbidden].map(
    (rows) => rows.map(({ text }) => text),
  );
  const purpose = purposes.join(' ');
  if (criteria.length > 0) return { purpose, criteria, forbidden };
  if (purpose) return { purpose, criteria: ['It serves the purpose.'], forbidden };
  throw new StoreError('broken-file', `${file.key} has neither a purpose nor criteria.`, WHAT_TO_WRITE);
}

export function visionLines({ purpose, criteria, forbidden }: Vision, budget: Budget): string[] {
  const areas = forbidden.map((area) => `- ${area}`);
  const lines = [
    ...(purpose ? [`Purpose: ${oneLine(purpose, MAX_PURPOSE_CHARACTERS)}`] : []),
    ...headed('Criteria:', numbered(criteria)),
    ...headed('Forbidden:', areas),
  ];
  const shown = budget.takeEach(lines, String);
  return shown.length < lines.length ? [...shown, 'Read the rest in .workgraph/vision.md.'] : shown;
}
