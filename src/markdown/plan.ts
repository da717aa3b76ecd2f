import { StoreError } from '../model/errors.ts';
import { editRecord } from './editing.ts';
import { nextLine, type Span } from './lines.ts';
import { proseOf, replaceSpans } from './prose.ts';
import { findNamedSection, findSections } from './sections.ts';

export interface PlanItem {
  readonly number: number;
  readonly text: string;
  readonly checked: boolean;
}

const CHECK_BOX = /(?<![^\n])[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]+\[([ xXvV✓✔]?)\](?![^\s])/g;

/** The check boxes of the Plan section, or of the whole body if it has none. They count from 1. */
export function planItems(body: string): PlanItem[] {
  return findBoxes(body).map(({ number, text, checked }) => ({ number, text, checked }));
}

export function checkItems(text: string, numbers: readonly number[]): string {
  return editRecord(text, (parts) => {
    const boxes = findBoxes(parts.body);
    const missing = numbers.find((number) => boxes[number - 1] === undefined);
    if (missing !== undefined) {
      const next = boxes.length > 0 ? `Give a number from 1 to ${boxes.length}.` : 'Write items as "- [ ] text" first.';
      throw new StoreError('not-found', `The plan has no item ${missing}.`, next);
    }
    const unticked = boxes.filter((box) => !box.checked && numbers.includes(box.number));
    return parts.text.slice(0, parts.bodyStart) + replaceSpans(parts.body, unticked, () => 'x');
  });
}

/** A box's span is what stands between its brackets. */
function findBoxes(body: string): (PlanItem & Span)[] {
  const plan = findNamedSection(findSections(body), 'Plan') ?? { start: 0, end: body.length };
  const prose = proseOf(body, ['fence', 'comment']).slice(plan.start, plan.end);
  return [...prose.matchAll(CHECK_BOX)].map(({ 0: box, 1: mark = '', index }, count) => {
    const after = index + box.length;
    const text = prose.slice(after, nextLine(prose, after)).replaceAll('\0', '').trim();
    const end = plan.start + after - 1;
    return { number: count + 1, text, checked: mark.trim() !== '', start: end - mark.length, end };
  });
}
