import { findStats } from '../fs/disk.ts';
import type { Hosts } from '../graph/standing.ts';
import { withoutComments } from '../markdown/sections.ts';
import { dayOf } from '../model/dates.ts';
import type { Decision } from '../model/records.ts';
import { pathOf } from '../store/place.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { rivalsOf } from './conflicts.ts';
import { listed, type Summary, summarise } from './lines.ts';
import { StaleFiles, staleText } from './stale-files.ts';

const MAX_STALE_FILES = 3;

/** A sync resets file times, so the file's time is used only when it states no date. */
export function dayOfDecision({ place }: Workgraph, { created, updated, key }: Decision): string {
  return created ?? updated ?? dayOf(findStats(pathOf(place, key))?.mtime);
}

/** Why the decisions of one answer may no longer be true: a conflict that nobody has settled, or a file that is gone. */
export class Doubts {
  readonly #workgraph: Workgraph;
  readonly #hosts: Hosts;
  readonly #files: StaleFiles;
  readonly #rivals = new Map<Decision, Decision[]>();

  constructor(workgraph: Workgraph, hosts: Hosts) {
    this.#workgraph = workgraph;
    this.#hosts = hosts;
    this.#files = new StaleFiles(workgraph.place);
  }

  rivalsOf(decision: Decision): Decision[] {
    const rivals = this.#rivals.get(decision) ?? rivalsOf(this.#workgraph, decision, this.#hosts);
    this.#rivals.set(decision, rivals);
    return rivals;
  }

  /** The decision's summary, with a note for each doubt. */
  summarise(decision: Decision): Summary {
    const workgraph = this.#workgraph;
    const summary = summarise(workgraph.graph, decision, this.#hosts);
    const rivals = this.rivalsOf(decision).map((each) => `${each.id} of ${dayOfDecision(workgraph, each)}`);
    const stale = this.#files.of(decision, withoutComments(workgraph.body(decision))).map(staleText);
    const doubts = [
      ...(rivals.length > 0 ? [`of ${dayOfDecision(workgraph, decision)}, may conflict with ${listed(rivals)}`] : []),
      ...(stale.length > 0 ? [`stale: ${listed(stale, MAX_STALE_FILES)}`] : []),
    ];
    return doubts.length > 0 ? { ...summary, notes: [...(summary.notes ?? []), ...doubts] } : summary;
  }
}
