// What the server sends to the page. Both come from one build, so none of this is a public interface.
import type { EdgeKind } from '../model/edges.ts';
import type { Problem } from '../model/problems.ts';
import type { Kind, LogEntry, TaskStatus } from '../model/records.ts';

/** A record, a topic that has no file, or the target of a dangling link. */
export interface Item {
  /** What opens it: its id, or its key where two files hold that id. */
  readonly ref: string;
  readonly id: string;
  /** Absent where nothing has that id. */
  readonly kind?: Kind;
  readonly title: string;
  readonly status?: string;
  readonly notes?: readonly string[];
}

/** Part of a longer list. */
export interface Slice<Row> {
  readonly rows: readonly Row[];
  readonly offset: number;
  readonly size: number;
  readonly total: number;
}

export interface HostActivity {
  readonly host: string;
  readonly isHere: boolean;
  readonly task?: Item;
  readonly since?: string;
}

export interface Overview {
  readonly project: string;
  readonly tasks: number;
  readonly decisions: number;
  readonly hosts: readonly HostActivity[];
  readonly links: readonly LinkState[];
}

/** A linked store. It has no path where this machine was never given one. */
export interface LinkState {
  readonly name: string;
  readonly path?: string | undefined;
  readonly isMissing: boolean;
}

export interface TaskCard extends Item {
  readonly expected: readonly Prose[];
  readonly outcome: readonly Prose[];
  readonly plan: { readonly done: number; readonly total: number };
  readonly topics: readonly string[];
}

export interface TreeRow extends TaskCard {
  readonly depth: number;
  readonly turns: { readonly closed: number; readonly total: number };
  /** Absent for a task with no turns to show. */
  readonly isExpanded?: boolean;
  readonly isCurrent: boolean;
}

export interface BoardColumn extends Slice<TaskCard> {
  readonly status: TaskStatus;
}

/** A record's keys, under their names in the file. */
export type Fields = Readonly<Record<string, readonly string[]>>;

/** What replaced what, a generation at a time from the oldest. Empty for a decision that stands alone. */
export type Lineage = readonly Slice<Item>[];

export interface DecisionRow extends Item {
  /** Empty for a decision that names no topic. */
  readonly topic: string;
  readonly triggers: Fields;
  readonly lineage: Lineage;
}

export interface TopicCount {
  readonly name: string;
  readonly ref: string;
  readonly count: number;
}

export interface DecisionList extends Slice<DecisionRow> {
  readonly topics: readonly TopicCount[];
}

export type ProseTag =
  | `h${3 | 4 | 5}`
  | ('p' | 'blockquote' | 'pre' | 'hr' | 'ul' | 'ol' | 'li' | 'table' | 'tbody' | 'tr' | 'th' | 'td')
  | ('strong' | 'em' | 'del' | 'code' | 'sup' | 'br');

/** Rendered markdown. It has no way to name another element, or any attribute, so store text cannot become markup. */
export type Prose =
  | string
  | { readonly type: 'element'; readonly tag: ProseTag; readonly start?: number; readonly children: readonly Prose[] }
  | { readonly type: 'web-link'; readonly url: string; readonly children: readonly Prose[] }
  | { readonly type: 'record-link'; readonly item: Item; readonly children: readonly Prose[] }
  | { readonly type: 'check'; readonly checked: boolean }
  | { readonly type: 'comment' | 'plain'; readonly text: string };

export interface RecordDetail extends Item {
  /** From the project's root, or in full for the host-wide store. A topic may have no file. */
  readonly path?: string;
  readonly created?: string;
  readonly updated?: string;
  readonly fields: Fields;
  readonly lineage: Lineage;
  readonly body: readonly Prose[];
  readonly turns: Slice<TaskCard>;
  readonly links: readonly (Slice<Item> & { readonly relation: string })[];
  readonly attachments: Slice<string>;
  /** The latest first. */
  readonly log: Slice<LogEntry & { readonly host: string }>;
}

export interface Neighbourhood {
  /** The centre comes first. */
  readonly nodes: readonly (Item & { readonly distance: number })[];
  readonly edges: readonly { readonly source: string; readonly target: string; readonly kind: EdgeKind }[];
  /** Whether there were more records within reach than are drawn. */
  readonly isCapped: boolean;
}

export interface FiredDecision extends Item {
  /** What matched, under each kind of match. */
  readonly reasons: Fields;
  readonly tokens: number;
  readonly isCut: boolean;
}

export interface Trial {
  readonly decisions: readonly FiredDecision[];
  readonly omitted: number;
  /** With why each did not fire, and the command after which it would. */
  readonly nearMisses: readonly (Item & { readonly obstacle: string; readonly command?: string })[];
  /** Routines and related tasks. */
  readonly others: readonly Item[];
  readonly nearestTopics: readonly Item[];
  readonly currentTask?: Item;
  /** What `get_context` answers, and its estimated cost. */
  readonly answer: string;
  readonly tokens: number;
  readonly budget: number;
}

export interface ProblemList extends Slice<Problem & { readonly path: string; readonly item?: Item }> {
  readonly errors: number;
}

export interface ConflictSide extends Item {
  readonly day?: string;
  readonly body: readonly Prose[];
}

export interface TidyRow {
  readonly key: string;
  readonly heading: string;
  readonly lines: readonly string[];
  readonly items: readonly Item[];
  /** The decisions to read side by side, where the item is such a pair. */
  readonly sides: readonly ConflictSide[];
  readonly commands: readonly string[];
}

/** Each route under /page-data/, and what it answers. */
export interface Routes {
  overview: Overview;
  tree: Slice<TreeRow>;
  board: readonly BoardColumn[];
  decisions: DecisionList;
  record: RecordDetail;
  graph: Neighbourhood;
  search: Slice<Item>;
  trial: Trial;
  problems: ProblemList;
  tidy: Slice<TidyRow>;
  topics: Slice<TopicCount>;
}

export interface Failure {
  readonly message: string;
  readonly next: string;
}
