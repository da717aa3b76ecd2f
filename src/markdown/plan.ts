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

const LIST_ITEM = /(?<![^\n])([ \t]*)([-*+]|\d{1,9}[.)])[ \t]+(\[([ xXvV✓✔]?)\](?![^\s]))?/g;

/** An item's span is what stands between its brackets, or the empty place where its box would go. */
interface PlacedItem extends PlanItem, Span {
  /** False for a plain list item, which gets its box when it is ticked. */
  readonly hasBox: boolean;
  readonly isNumbered: boolean;
  readonly indent: number;
}

/**
 * The check boxes and numbered steps of the Plan section, or its bullets if it has neither. In a body with no Plan
 * section, only the check boxes. They count from 1.
 */
export function planItems(body: string): PlanItem[] {
  return findItems(body).map(({ number, text, checked }) => ({ number, text, checked }));
}

/** A plan with no box at all was never meant to be ticked, so its items tell nothing of what was done. */
export function hasCheckBoxes(body: string): boolean {
  return findItems(body).some((item) => item.hasBox);
}

export function checkItems(text: string, numbers: readonly number[]): string {
  return editRecord(text, (parts) => {
    const items = findItems(parts.body);
    const missing = numbers.find((number) => items[number - 1] === undefined);
    if (missing !== undefined) {
      const next = items.length > 0 ? `Give a number from 1 to ${items.length}.` : 'Write items as "- [ ] text" first.';
      throw new StoreError('not-found', `The plan has no item ${missing}.`, next);
    }
    const isWanted = (item: PlanItem): boolean => numbers.includes(item.number);
    // Beside a box, a plain bullet is read as a note. So all bullets get their boxes at once, and keep their numbers.
    const changed = items.filter((item) => (isWanted(item) ? !item.checked : !item.hasBox && !item.isNumbered));
    const markOf = (item: PlacedItem): string => (item.hasBox ? 'x' : isWanted(item) ? '[x] ' : '[ ] ');
    return parts.text.slice(0, parts.bodyStart) + replaceSpans(parts.body, changed, markOf);
  });
}

function findItems(body: string): PlacedItem[] {
  const plan = findNamedSection(findSections(body), 'Plan');
  const all = listItemsIn(body, plan ?? { start: 0, end: body.length });
  const top = all[0]?.indent ?? 0;
  // A numbered line with boxes below it is their heading, and no step of its own.
  const isStep = ({ isNumbered, indent }: PlacedItem, next?: PlacedItem): boolean =>
    plan !== undefined && isNumbered && indent <= top && !(next?.hasBox && next.indent > indent);
  const steps = all.filter((item, at) => item.hasBox || isStep(item, all[at + 1]));
  const items = steps.length > 0 || !plan ? steps : all.filter(({ indent }) => indent <= top);
  return items.map((item, at) => ({ ...item, number: at + 1 }));
}

function listItemsIn(body: string, span: Span): PlacedItem[] {
  const prose = proseOf(body, ['fence', 'comment']).slice(span.start, span.end);
  return [...prose.matchAll(LIST_ITEM)].map(
    ({ 0: head, 1: indent = '', 2: bullet = '', 3: box, 4: mark = '', index }) => {
      const after = index + head.length;
      const end = span.start + after - (box ? 1 : 0);
      return {
        number: 0,
        text: prose.slice(after, nextLine(prose, after)).replaceAll('\0', '').trim(),
        checked: mark.trim() !== '',
        hasBox: box !== undefined,
        isNumbered: bullet.length > 1,
        indent: indent.length,
        start: end - mark.length,
        end,
      };
    },
  );
}
