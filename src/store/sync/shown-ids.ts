// A hook shows an agent ids, and the agent then writes through a server or a command that never showed them.
// So hooks note which record each id meant, and a write looks here before it trusts an id.
import type { Graph } from '../../graph/graph.ts';
import type { WorkRecord } from '../../model/records.ts';
import type { Place } from '../place.ts';
import { LocalList } from '../write/local-state.ts';

const ID = /(?<![\w.:])(?:global:)?(?:T\d+(?:\.[A-Z0-9]+)*|D\d+)\b/g;
const MAX_LINES = 4000;

/** Its lines are `ID UID`, and `ID UID TIME` once a write has been refused because of that line. */
function shownList(place: Place): LocalList {
  return new LocalList(place, place.hasStore ? 'project' : 'global', 'shown');
}

/** Call it with what a hook has printed. */
export function noteShownIds(place: Place, graph: Graph, text: string): void {
  // The text is JSON, where a line starts after the two characters of `\n`.
  const ids = new Set(text.replaceAll('\\n', ' ').match(ID));
  const lines = [...ids].flatMap((id) =>
    graph
      .withId(id)
      .slice(0, 1)
      .flatMap(({ uid }) => (uid ? `${id} ${uid}` : [])),
  );
  if (lines.length === 0) return;
  const list = shownList(place);
  const known = list.read();
  if (known.length > MAX_LINES) list.replace(known.slice(-MAX_LINES / 2));
  const recent = new Set(known.slice(-MAX_LINES / 4));
  list.append(lines.filter((line) => !recent.has(line)));
}

/**
 * The uid of another record that a hook has shown under this one's id. Asking counts as telling the caller, so it is
 * given only once, and again to each connection that was already open then: any of them may be the one that was shown it.
 */
export function takeShownRival(place: Place, { id, uid }: WorkRecord, connectedAt: number): string | undefined {
  const list = shownList(place);
  const toldAt = new Map<string, number>();
  for (const line of list.read().filter((each) => each.startsWith(`${id} `))) {
    const [, shown = '', time = Number.POSITIVE_INFINITY] = line.split(' ');
    if (shown !== uid) toldAt.set(shown, Number(time));
  }
  const [rival, time] = [...toldAt].find(([, at]) => at > connectedAt) ?? [];
  if (time === Number.POSITIVE_INFINITY) list.append([`${id} ${rival} ${Date.now()}`]);
  return rival;
}
