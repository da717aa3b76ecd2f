// A ledger is the entries of a task's log that belong to one toolset, in order. A toolset reads its state from it,
// and the briefing shows the latest step. Hosts write without seeing each other and their clocks differ, so neither
// time nor a number alone can order or name an entry.
import { StoreError } from './errors.ts';
import { compareText, fold } from './ids.ts';
import type { LogEntry } from './records.ts';

export type HostEntry = LogEntry & { readonly host: string };
export type NewEntry = Omit<LogEntry, 'time'>;

/** Two hosts may each have given the same name, such as `3` or `H2`. With its host it is unique: `H2@vps`. */
export interface Named {
  readonly name: string;
  readonly host: string;
}

/**
 * The entries of these kinds, each after all that its writer had seen: `step` is a Lamport clock. An entry written by
 * hand has none, and stays after those that are older by time.
 */
export function ledgerOf(log: readonly HostEntry[], kinds: readonly string[]): HostEntry[] {
  let highest = 0;
  return log
    .filter((entry) => kinds.includes(entry.kind))
    .sort((a, b) => compareText(a.time, b.time) || compareText(a.host, b.host))
    .map((entry) => {
      highest = Math.max(highest, stepOf(entry) ?? 0);
      return { entry, step: stepOf(entry) ?? highest };
    })
    .sort((a, b) => a.step - b.step)
    .map(({ entry }) => entry);
}

export function stepOf({ fields }: NewEntry): number | undefined {
  return /^\d{1,9}$/.test(fields.step ?? '') ? Number(fields.step) : undefined;
}

/** The entry that follows the ledger. Fields with no value are left out. */
export function nextEntry(
  ledger: readonly HostEntry[],
  kind: string,
  text: string,
  fields: Readonly<Record<string, string | undefined>>,
): NewEntry {
  const step = ledger.reduce((highest, entry) => Math.max(highest, stepOf(entry) ?? 0), 0) + 1;
  const given = Object.entries(fields).flatMap(([name, value]) => (isGiven(value) ? [[name, value.trim()]] : []));
  return { kind, text: text.trim(), fields: { step: String(step), ...Object.fromEntries(given) } };
}

/** The log as it will be once this host has added the entry, so that a call can be judged whole before it writes. */
export function withEntry(log: readonly HostEntry[], host: string, entry: NewEntry | undefined): readonly HostEntry[] {
  return entry ? [...log, { ...entry, host, time: log.at(-1)?.time ?? '' }] : log;
}

/** The shortest name that means this one alone. */
export function labelOf(item: Named, all: readonly Named[]): string {
  return all.some(({ name, host }) => name === item.name && host !== item.host) ? fullName(item) : item.name;
}

/** How an entry in this host's log refers to the item. It keeps its meaning whatever a sync brings. */
export function referenceFrom(host: string, item: Named): string {
  return item.host === fold(host) ? item.name : fullName(item);
}

/** Reads back what `referenceFrom` wrote. */
export function findReferred<Item extends Named>(all: readonly Item[], host: string, reference = ''): Item | undefined {
  const wanted = fold(reference.includes('@') ? reference : `${reference}@${host}`);
  return all.findLast((item) => fold(fullName(item)) === wanted);
}

/** The item that a caller means by `3`, `step 3`, `h2` or `H2@vps`. A name that two hosts gave is refused. */
export function getNamed<Item extends Named>(all: readonly Item[], typed: string, noun: string): Item {
  const [, number, host] = /^\D*(\d+)(?:@(.+))?$/.exec(fold(typed.trim())) ?? [];
  const found = all.filter((item) => item.name.replace(/\D/g, '') === number && (!host || item.host === host));
  const item = found.at(-1);
  if (!item) {
    const latest = all.slice(-10).map((each) => labelOf(each, all));
    const next = latest.length > 0 ? `The latest are ${latest.join(', ')}.` : `There is no ${noun} yet.`;
    throw new StoreError('not-found', `There is no ${noun} "${typed.slice(0, 40)}".`, next);
  }
  const names = [...new Set(found.map(fullName))];
  if (names.length > 1) {
    const message = `Several hosts each made a ${noun} ${item.name}.`;
    throw new StoreError('refused', message, `Say which: ${names.join(' or ')}.`);
  }
  return item;
}

export function isGiven(text: string | undefined): text is string {
  return text !== undefined && text.trim() !== '';
}

/** A list as one field's value, an item a line. */
export function listField(items: readonly string[] = []): string {
  return items
    .map((item) => item.replace(/\s+/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}

export function itemsOf(field = ''): string[] {
  return field.split('\n').filter(isGiven);
}

function fullName({ name, host }: Named): string {
  return `${name}@${host}`;
}
