import { relative } from 'node:path';
import type { Graph } from '../../graph/graph.ts';
import { compareText, qualify, type Scope } from '../../model/ids.ts';
import { isClosed, type Task } from '../../model/records.ts';
import { hostName } from '../host.ts';
import type { Place } from '../place.ts';
import { asWord, hostFiles, type NewListEntry, readEntries } from './entries.ts';

const KEPT_WRITES = 200;
const KEPT_CHECKOUTS = 30;
const MAX_TITLE_CHARACTERS = 120;

/** What these functions need of a `Workgraph`. */
interface PlacedGraph {
  readonly place: Place;
  readonly graph: Graph;
}

export interface HostWork {
  readonly host: string;
  readonly task: string;
  readonly title: string;
  /** When it was activated, by that host's clock. */
  readonly time: string;
}

export function nowKey(host: string, scope: Scope): string {
  return qualify(`hosts/${host}.now.md`, scope);
}

/** The task last activated in this checkout on this host. It is found by its uid, so it may have a new id. */
export function findCurrentTask(workgraph: PlacedGraph): Task | undefined {
  const entry = findCurrentEntry(workgraph.place);
  return entry && findTask(workgraph, entry);
}

/** The same without reading the store. The id is the one that the task had when this host last wrote. */
export function currentTaskId(place: Place): string | undefined {
  return findCurrentEntry(place)?.id;
}

/** The other checkouts on this host whose current task this is, from the project's root. */
export function otherCheckoutsOn(workgraph: PlacedGraph, task: Task): string[] {
  const { place } = workgraph;
  return currentEntries(readEntries(place, nowKey(hostName(place), task.scope)))
    .filter((entry) => entry.words[1] !== checkoutName(place, task.scope) && findTask(workgraph, entry) === task)
    .flatMap(({ words }) => words[1] ?? []);
}

/** The open tasks that other hosts last activated in this project, the latest first. */
export function otherHostsWork(workgraph: PlacedGraph): HostWork[] {
  const { place } = workgraph;
  const work = new Map<string, HostWork>();
  for (const { key, host } of hostFiles(place, 'project', 'now')) {
    if (host === hostName(place)) continue;
    for (const entry of currentEntries(readEntries(place, key))) {
      const task = findTask(workgraph, entry);
      if (task ? isClosed(task.status) : wasRemoved(place, entry)) continue;
      const { id, title } = task ?? { id: entry.id, title: entry.words.slice(2).join(' ') };
      work.set(`${host} ${id}`, { host, task: id, title, time: entry.time });
    }
  }
  return [...work.values()].sort((a, b) => compareText(b.time, a.time));
}

/** `working CHECKOUT TITLE`. The title is for a host that the task's file has not reached. */
export function workingEntry(place: Place, task: Task): Omit<NewListEntry, 'time'> {
  const title = [...task.title.replace(/\s+/g, ' ')].slice(0, MAX_TITLE_CHARACTERS).join('');
  return { id: task.id, uid: task.uid, words: ['working', checkoutName(place, task.scope), title] };
}

/** The last `working` entry of each checkout, oldest first. */
export function currentEntries(entries: readonly NewListEntry[]): NewListEntry[] {
  const working = entries.filter(({ words }) => words[0] === 'working');
  const last = new Set(new Map(working.map((entry) => [entry.words[1], entry])).values());
  return working.filter((entry) => last.has(entry));
}

/** The entries to keep when the file has grown too long. */
export function compacted(entries: readonly NewListEntry[]): NewListEntry[] {
  const writes = entries.filter(({ words }) => words[0] !== 'working');
  return [...currentEntries(entries).slice(-KEPT_CHECKOUTS), ...writes.slice(-KEPT_WRITES)];
}

function findCurrentEntry(place: Place): NewListEntry | undefined {
  const host = hostName(place);
  const [project, global] = (['project', 'global'] as const).map((scope) =>
    currentEntries(readEntries(place, nowKey(host, scope))).find(
      ({ words }) => words[1] === checkoutName(place, scope),
    ),
  );
  return global && (!project || global.time > project.time) ? global : project;
}

/** Relative in a project, so that moving the project's folder forgets nothing. */
function checkoutName(place: Place, scope: Scope): string {
  return asWord(scope === 'global' ? place.checkout : relative(place.root, place.checkout) || '.');
}

function findTask({ graph }: PlacedGraph, { id, uid }: NewListEntry): Task | undefined {
  const sameId = graph.withId(id).find((record) => uid === undefined || record.uid === uid);
  const record = sameId ?? (uid === undefined ? undefined : graph.findByUid(uid));
  return record?.kind === 'task' ? record : undefined;
}

function wasRemoved(place: Place, { id, uid }: NewListEntry): boolean {
  const entries = hostFiles(place, 'project', 'now').flatMap(({ key }) => readEntries(place, key));
  return entries.some((entry) => entry.id === id && entry.uid === uid && entry.words[0] === 'removed');
}
