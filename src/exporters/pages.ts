import { oneLine } from '../answers/lines.ts';
import { INWARD_NAMES, inwardName, RELATION_NAMES } from '../answers/links.ts';
import type { Graph } from '../graph/graph.ts';
import { standingOf } from '../graph/standing.ts';
import { taskSuccessors } from '../graph/task-relations.ts';
import { findLinks } from '../markdown/links.ts';
import { type Edge, edgesOf } from '../model/edges.ts';
import { bare, compareIds, compareText, fold } from '../model/ids.ts';
import type { Kind, WorkRecord } from '../model/records.ts';

/** A record as an export shows it, or a topic that has no file. */
export interface Page {
  readonly id: string;
  readonly kind: Kind;
  readonly title: string;
  /** For a decision, its standing: what holds, which its own file may not say. Topics have none. */
  readonly status?: string;
  /** Replaced, withdrawn or turned down: a reader must not act on it. */
  readonly isRetired: boolean;
  readonly record?: WorkRecord;
}

/** By the relation's name. A string is a reference, as it is written, to something that has no page. */
export type Relations = ReadonlyMap<string, readonly (Page | string)[]>;

/** What an export holds, and the links inside it. Nothing leads from here to a record that is left out. */
export class Pages {
  /** Tasks, decisions, then topics, each in id order. */
  readonly all: readonly Page[];
  readonly #graph: Graph;
  readonly #byRecord = new Map<WorkRecord | undefined, Page>();
  readonly #topics = new Map<string, Page>();

  constructor(graph: Graph, includesGlobal: boolean) {
    this.#graph = graph;
    const records = [...graph.all('task'), ...graph.all('decision'), ...graph.all('topic')].filter(
      ({ scope }) => scope === 'project' || (includesGlobal && scope === 'global'),
    );
    for (const record of records) {
      const page = pageFor(graph, record);
      this.#byRecord.set(record, page);
      if (record.kind === 'topic' && !this.#topics.has(bare(record.id))) this.#topics.set(bare(record.id), page);
    }
    for (const name of records.flatMap((record) => (record.kind === 'topic' ? [] : record.topics))) {
      if (!this.#topics.has(name)) this.#topics.set(name, { id: name, kind: 'topic', title: name, isRetired: false });
    }
    const pages = [...new Set([...this.#byRecord.values(), ...this.#topics.values()])];
    const topics = pages.filter(({ kind }) => kind === 'topic').sort(inPageOrder);
    this.all = [...pages.filter(({ kind }) => kind !== 'topic'), ...topics];
  }

  find(record: WorkRecord | undefined): Page | undefined {
    return this.#byRecord.get(record);
  }

  findTopic(name: string): Page | undefined {
    return this.#topics.get(name);
  }

  /** Where one link, given as markdown, leads from a record's text. `key` is the file that holds the link. */
  findLinked(source: WorkRecord, link: string, key: string = source.key): Page | undefined {
    const [target] = findLinks(key, link);
    return target === undefined ? undefined : this.#findTarget({ kind: 'link', source, target });
  }

  /** The pages that this one's own file points at, with the kind of each edge. */
  edgesFrom({ record }: Page): { edge: Edge; target: Page | undefined }[] {
    return (record ? edgesOf(record) : []).map((edge) => ({ edge, target: this.#findTarget(edge) }));
  }

  /** Both ways, under the names that `read_records` uses. */
  relationsOf(page: Page): Relations {
    const relations = new Map<string, Set<Page | string>>();
    const add = (name: string, other: Page | string): void => {
      if (other !== page) relations.set(name, (relations.get(name) ?? new Set<Page | string>()).add(other));
    };
    for (const { edge, target } of this.edgesFrom(page)) add(RELATION_NAMES[edge.kind][0], target ?? edge.target);
    for (const { edge, source } of this.#edgesTo(page)) {
      const name = inwardName(edge);
      if (name) add(name, source);
    }
    const names = new Set([...Object.values(RELATION_NAMES).flat(), ...INWARD_NAMES]);
    return new Map(
      [...names].flatMap((name) => (relations.has(name) ? [[name, [...(relations.get(name) ?? [])]]] : [])),
    );
  }

  #edgesTo(page: Page): { edge: Edge; source: Page }[] {
    const named = page.kind === 'topic' ? this.#graph.edgesToTopic(bare(page.id)) : [];
    return [...new Set([...named, ...(page.record ? this.#graph.edgesTo(page.record) : [])])]
      .flatMap((edge) => {
        const source = this.find(edge.source);
        return source && this.#findTarget(edge) === page ? { edge, source } : [];
      })
      .sort((a, b) => inPageOrder(a.source, b.source));
  }

  #findTarget({ kind, source, target }: Edge): Page | undefined {
    if (kind === 'topic' || kind === 'related') return this.findTopic(target);
    return this.find(this.#graph.resolve(source, target)) ?? this.findTopic(fold(target));
  }
}

/** "D12 Test the config", with any status but that of a decision in force. */
export function labelOf(page: Page): string {
  const isImplied = page.status === undefined || (page.kind === 'decision' && page.status === 'active');
  return isImplied ? headingOf(page) : `${headingOf(page)} (${page.status})`;
}

export function headingOf({ id, kind, title }: Page): string {
  return oneLine(kind === 'topic' || title === id ? title : `${id} ${title}`);
}

/** What tells a page from another with its id, and outlasts a change of title. */
export function identityOf({ id, record }: Page): string {
  return record?.key ?? id;
}

function inPageOrder(a: Page, b: Page): number {
  return compareIds(a.id, b.id) || compareText(identityOf(a), identityOf(b));
}

function pageFor(graph: Graph, record: WorkRecord): Page {
  const { id, kind, title } = record;
  if (record.kind === 'topic') return { id, kind, title, isRetired: false, record };
  const isRedone = record.kind === 'task' && taskSuccessors(graph, record).length > 0;
  const status = record.kind === 'decision' ? standingOf(graph, record) : isRedone ? 'superseded' : record.status;
  return { id, kind, title, status, isRetired: ['superseded', 'obsolete', 'rejected'].includes(status), record };
}
