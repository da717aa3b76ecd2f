import { plain, refuse } from '../ledger.ts';
import { findNearest } from '../suggest.ts';

const MAX_NAMED_ROWS = 30;

/** A row of a table, or an item of a list, that a person wrote. */
export interface Row {
  readonly name: string;
  /** All of it, on one line. */
  readonly text: string;
}

/** What the topics say of the system that a task is about. */
export interface System {
  readonly stages: readonly Row[];
  readonly routes: readonly Row[];
  readonly gates: readonly Row[];
}

/** The name as the table spells it. With no table, any name will do. */
export function getRowName(rows: readonly Row[], noun: string, typed: string | undefined): string | undefined {
  if (typed === undefined || rows.length === 0) return typed;
  const row =
    rows.find(({ name }) => plain(name) === plain(typed)) ??
    rows.find(({ name }) => spellingsOf(name).includes(plain(typed)));
  if (row) return row.name;
  const names = rows.map(({ name }) => name);
  const nearest = findNearest(typed, names);
  return refuse(
    `"${typed}" is not a ${noun} of this system.${nearest ? ` The nearest is "${nearest}".` : ''}`,
    `Use one of: ${names.slice(0, MAX_NAMED_ROWS).join(', ')}. Or add it to the topic, or give the task its right topic.`,
  );
}

/** `2. 결제 (payment)` answers to each of its parts. */
function spellingsOf(name: string): string[] {
  const [, number = '', rest = ''] = /^([A-Z]?\d+[.)]? )?(.*)$/s.exec(name) ?? [];
  return [number, rest, ...rest.split(/[()]/)].map(plain).filter(Boolean);
}
