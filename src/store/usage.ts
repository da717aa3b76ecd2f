// What this host has seen of the store in use. It holds a person's prompts, so it stays in the user's folder, and is
// never synced or committed.
import { hashName } from '../fs/hash.ts';
import type { Graph } from '../graph/graph.ts';
import { dayOf } from '../model/dates.ts';
import { fold } from '../model/ids.ts';
import type { Decision } from '../model/records.ts';
import { JsonLines } from './json-lines.ts';
import type { Place } from './place.ts';

const MAX_SERVED_BYTES = 1 << 20;
/** A shorter request, such as "go on", says nothing of its subject, and a longer one makes no example. */
const ASK_CHARACTERS = { least: 8, most: 200 };
/** An agent that reads more at once is browsing. */
const MAX_MISSES_A_READ = 3;

/** A person's words that wait for `tidy`: a rule that was not saved, or a request that missed a decision. */
export interface KeptPrompt {
  readonly kind: 'correction' | 'miss';
  readonly text: string;
  readonly day: string;
  /** For a miss, as `usageKey` gives it. */
  readonly decision?: string;
}

/** A request, with the decisions that it brought. */
export interface AnsweredRequest {
  readonly text: string;
  readonly brought: readonly string[];
}

export interface ServedCounts {
  readonly requests: number;
  /** The first day counted. */
  readonly since: string;
  /** By `usageKey`. `requests` leaves out what files and commands brought. */
  readonly byDecision: ReadonlyMap<string, { requests: number; total: number }>;
}

interface ServedRow {
  readonly day: string;
  readonly by: 'request' | 'action';
  readonly decisions: readonly string[];
}

/** It stays the same when the decision is edited or gets a new id. */
export function usageKey({ uid, id }: Decision): string {
  return uid ?? id;
}

export function countServed(place: Place, by: ServedRow['by'], decisions: readonly Decision[]): void {
  if (!place.hasStore || (by === 'action' && decisions.length === 0)) return;
  const file = servedFile(place);
  file.append([{ day: dayOf(), by, decisions: decisions.map(usageKey) }]);
  if (file.bytes() <= MAX_SERVED_BYTES) return;
  const rows = file.read();
  file.replace(rows.slice(rows.length / 2));
}

export function readServedCounts(place: Place): ServedCounts {
  const rows = servedFile(place).read();
  const byDecision = new Map<string, { requests: number; total: number }>();
  for (const { by, decisions } of rows) {
    for (const key of decisions) {
      const { requests = 0, total = 0 } = byDecision.get(key) ?? {};
      byDecision.set(key, { requests: requests + Number(by === 'request'), total: total + 1 });
    }
  }
  return { requests: rows.filter(({ by }) => by === 'request').length, since: rows[0]?.day ?? dayOf(), byDecision };
}

/** Counts a request, and gives what `noteMisses` needs to know of it. */
export function noteRequest(place: Place, text: string, brought: readonly Decision[]): AnsweredRequest {
  countServed(place, text.trim() ? 'request' : 'action', brought);
  const line = text.replace(/\s+/g, ' ').trim();
  return { text: line.length <= ASK_CHARACTERS.most ? line : '', brought: brought.map(usageKey) };
}

/** The agent read these decisions after the request. Each that the request did not bring may learn it as an `asks`. */
export function noteMisses(place: Place, request: AnsweredRequest | undefined, read: readonly Decision[]): void {
  if (!request || request.text.length < ASK_CHARACTERS.least || read.length > MAX_MISSES_A_READ) return;
  const { text, brought } = request;
  // A slash command, such as the prompt `tidy`, is no way of asking.
  if (/^\/[\w:-]+(?: |$)/.test(text)) return;
  const words: string[] = fold(text).match(/[\w:-]+/g) ?? [];
  const missed = read.filter(
    (each) =>
      each.status === 'active' && !each.always && !brought.includes(usageKey(each)) && !words.includes(fold(each.id)),
  );
  promptFile(place).append(missed.map((each) => ({ kind: 'miss', text, day: dayOf(), decision: usageKey(each) })));
}

export function noteCorrection(place: Place, text: string): void {
  promptFile(place).append([{ kind: 'correction', text, day: dayOf() }]);
}

/** Also takes the person's words off the disk. */
export function removeKeptPrompt(place: Place, prompt: Omit<KeptPrompt, 'day'>): void {
  const file = promptFile(place);
  file.replace(file.read().filter((row) => promptKey(row) !== promptKey(prompt)));
}

/** Oldest first, each once. */
export function readKeptPrompts(place: Place, kind: KeptPrompt['kind']): KeptPrompt[] {
  const rows = promptFile(place)
    .read()
    .filter((row) => row.kind === kind);
  return [...new Map(rows.map((row) => [promptKey(row), row])).values()];
}

/** The rules that a person stated, and that have not become the title of a decision since. */
export function unsavedCorrections(place: Place, graph: Graph): KeptPrompt[] {
  const corrections = readKeptPrompts(place, 'correction');
  const titles = new Set(corrections.length > 0 ? graph.all('decision').map(({ title }) => title) : []);
  return corrections.filter(({ text }) => !titles.has(text));
}

function promptKey({ kind, text, decision }: Omit<KeptPrompt, 'day'>): string {
  return hashName(JSON.stringify([kind, text, decision]));
}

function promptFile(place: Place): JsonLines<KeptPrompt> {
  return new JsonLines(place, 'suggestions', ({ text, day }) => typeof text === 'string' && typeof day === 'string');
}

function servedFile(place: Place): JsonLines<ServedRow> {
  return new JsonLines(place, 'served', ({ day, decisions }) => typeof day === 'string' && Array.isArray(decisions));
}
