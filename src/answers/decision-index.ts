import { type Graph, inIdOrder } from '../graph/graph.ts';
import { appliesOn, type Hosts, isInForce, standingOf } from '../graph/standing.ts';
import { ancestorsOf } from '../graph/task-relations.ts';
import { compareText } from '../model/ids.ts';
import type { Decision, Task } from '../model/records.ts';
import { estimateTokens } from '../model/tokens.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { Budget } from './budget.ts';
import { bodyText, type Served, servedText } from './decisions.ts';
import { Doubts } from './doubts.ts';
import { asText, headed, idsOf, oneLine } from './lines.ts';
import { findRuleFile } from './rule-file.ts';

const WHOLE_HEADING = 'Other decisions in force:';
const TITLES_HEADING = 'More decisions by topic, for read_records:';
const NO_TOPIC = 'no topic';
const SEPARATOR = ' · ';
const MAX_TITLE_CHARACTERS = 120;
/** On rules, token estimates err high by about this much or more. A list that really fits should not be cut for that. */
const ESTIMATE_MARGIN = 1.09;
const MIN_DECISION_TOKENS = 10;
const FAR = 3;

/** The briefing's list of what exists: the decisions in force that it does not serve otherwise. */
export interface DecisionIndex {
  /** All of them with their text, if that fits. Otherwise none. */
  readonly whole: readonly Served[];
  /** The rest. Where not all titles fit, `count` is larger than the list. */
  readonly topics: readonly IndexTopic[];
  /** How many are in topics for which not even a count fits. */
  readonly omitted: number;
  /** Ids whose text fits the budget, but not the client's limit on one reply. */
  readonly deferred: readonly string[];
}

export interface IndexTopic {
  readonly name: string;
  readonly count: number;
  readonly decisions: readonly { readonly id: string; readonly title: string }[];
}

export interface IndexRequest {
  readonly hosts: Hosts;
  readonly task: Task | undefined;
  /** True for a decision whose whole text the reader has. */
  hasText(decision: Decision): boolean;
  /** True for one that the briefing names elsewhere. */
  hasTitle(decision: Decision): boolean;
  /** True for a hook. Later hooks bring an imported rule with its files, so its title would only cost tokens. */
  readonly hasHooks: boolean;
  /** The client's limit in bytes, if it has one. */
  readonly room: Budget;
}

const EMPTY_INDEX: DecisionIndex = { whole: [], topics: [], omitted: 0, deferred: [] };

/** The most that fits `budgets.index`: whole decisions, or titles, or counts. The order is stable, so it is cached. */
export function buildIndex(workgraph: Workgraph, request: IndexRequest): DecisionIndex {
  const { graph, config } = workgraph;
  const { hosts, room } = request;
  const tokens = config.budgets.index;
  if (tokens === 0) return EMPTY_INDEX;
  const fitsTokens = (index: DecisionIndex): boolean => estimateTokens(textOf(index)) <= tokens * ESTIMATE_MARGIN;
  const inForce = inIdOrder(
    [...graph.records()].filter(
      (each): each is Decision =>
        each.kind === 'decision' && !request.hasText(each) && isInForce(standingOf(graph, each, hosts)),
    ),
  );
  // A decision for another host is named, but not served. So is a rule that was imported to come with its files.
  const mayFit = inForce.length <= tokens / MIN_DECISION_TOKENS;
  const named = new Set(
    inForce.filter((each) => !appliesOn(each, hosts) || (mayFit && comesWithAction(workgraph, each))),
  );
  const needsTitle = (each: Decision): boolean =>
    !(request.hasHooks && named.has(each) && each.paths.length > 0 && appliesOn(each, hosts));
  const elsewhere = [...named].filter(needsTitle);
  const here = inForce.filter((each) => !named.has(each));
  const served = serveWhole(workgraph, here, hosts, new Budget(tokens * ESTIMATE_MARGIN, Number.POSITIVE_INFINITY));
  const whole = served && { ...EMPTY_INDEX, whole: served, topics: byTopic(elsewhere, () => true) };
  const fitsWhole = whole !== undefined && fitsTokens(whole);
  if (fitsWhole && room.take(textOf(whole))) return whole;

  const deferred = fitsWhole ? idsOf(here) : [];
  const unnamed = inForce.filter((each) => !request.hasTitle(each) && needsTitle(each));
  // Each title takes at least one token, so a large store cannot fit and need not be counted.
  const titles = unnamed.length <= tokens && { ...EMPTY_INDEX, deferred, topics: byTopic(unnamed, () => true) };
  if (titles && fitsTokens(titles) && room.take(textOf(titles))) return titles;
  return { ...nearestTitles(graph, unnamed, request.task, room.part(1, tokens)), deferred };
}

/** Only a served record starts a line with its id, so a line of titles starts with its topic. */
export function indexLines({ whole, topics, omitted }: DecisionIndex): string[] {
  const rest = omitted > 0 ? [omittedLine(omitted)] : [];
  return [
    ...headed(WHOLE_HEADING, whole.map(servedText)),
    ...headed(TITLES_HEADING, [...topics.map(topicLine), ...rest]),
  ];
}

function textOf(index: DecisionIndex): string {
  return indexLines(index).join('\n');
}

/** Served at the start, the rule of one package would be read as a rule for the whole repository. */
function comesWithAction(workgraph: Workgraph, decision: Decision): boolean {
  return decision.paths.length + decision.commands.length > 0 && findRuleFile(workgraph, decision) !== undefined;
}

/** Stops reading files at the first that does not fit. */
function serveWhole(
  workgraph: Workgraph,
  decisions: readonly Decision[],
  hosts: Hosts,
  budget: Budget,
): Served[] | undefined {
  const served: Served[] = [];
  const doubts = new Doubts(workgraph, hosts);
  for (const decision of decisions) {
    const each = { ...doubts.summarise(decision), body: bodyText(workgraph, decision) };
    if (!budget.take(servedText(each))) return undefined;
    served.push(each);
  }
  return served;
}

/** Topics with their counts, and the titles that are nearest the current work. */
function nearestTitles(
  graph: Graph,
  decisions: readonly Decision[],
  task: Task | undefined,
  budget: Budget,
): DecisionIndex {
  if (!budget.take(`${TITLES_HEADING}\n${omittedLine(decisions.length)}`)) return EMPTY_INDEX;
  const distanceOf = distanceFrom(graph, task);
  const nearestFirst = decisions.toReversed().sort((a, b) => distanceOf(a) - distanceOf(b));
  const near = nearestFirst.filter((each) => distanceOf(each) < FAR);
  const nearTopics = new Set(near.map(topicOf));
  const counts = byTopic(decisions, () => false).toSorted(
    (a, b) => Number(nearTopics.has(b.name)) - Number(nearTopics.has(a.name)) || b.count - a.count,
  );
  const names = new Set(
    budget
      .part(0.5)
      .takeEach(counts, (topic) => `${topicLine(topic)}:`)
      .map((topic) => topic.name),
  );
  const listable = nearestFirst.filter((each) => names.has(topicOf(each)));
  const fitting = budget.takeEach(listable, titleLine);
  // A few unrelated titles out of thousands would only cost tokens. Most of them are still a useful list.
  const shown = new Set(
    fitting.length * 2 >= decisions.length ? fitting : fitting.filter((each) => distanceOf(each) < FAR),
  );
  const topics = byTopic(inIdOrder(listable), (each) => shown.has(each));
  return { ...EMPTY_INDEX, topics, omitted: decisions.length - listable.length };
}

/** 0 for a decision on the current task's topics, 1 for one on a related topic, 2 for a guard, else `FAR`. */
function distanceFrom(graph: Graph, task: Task | undefined): (decision: Decision) => number {
  const own = new Set((task ? [task, ...ancestorsOf(graph, task)] : []).flatMap((each) => each.topics));
  const related = new Set([...own].flatMap((name) => graph.topicFiles(name).flatMap((topic) => topic.related)));
  return ({ topics, enforce }) => {
    if (topics.some((name) => own.has(name))) return 0;
    if (topics.some((name) => related.has(name))) return 1;
    return enforce ? 2 : FAR;
  };
}

/** Each decision is listed once, under its first topic. */
function byTopic(decisions: readonly Decision[], isShown: (decision: Decision) => boolean): IndexTopic[] {
  const groups = new Map<string, Decision[]>();
  for (const decision of decisions) {
    const group = groups.get(topicOf(decision)) ?? [];
    group.push(decision);
    groups.set(topicOf(decision), group);
  }
  return [...groups]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, group]) => ({ name, count: group.length, decisions: group.filter(isShown).map(titleOf) }));
}

function topicOf(decision: Decision): string {
  return decision.topics[0] ?? NO_TOPIC;
}

function titleOf({ id, title }: Decision): IndexTopic['decisions'][number] {
  return { id, title };
}

function titleLine({ id, title }: IndexTopic['decisions'][number]): string {
  return `${oneLine(id)} ${oneLine(title, MAX_TITLE_CHARACTERS)}`;
}

function topicLine({ name, count, decisions }: IndexTopic): string {
  const label = `${asText(oneLine(name, MAX_TITLE_CHARACTERS))}${count > decisions.length ? ` (${count})` : ''}`;
  return decisions.length > 0 ? `${label}: ${decisions.map(titleLine).join(SEPARATOR)}` : label;
}

function omittedLine(count: number): string {
  return `${count} in other topics: search_workgraph lists them.`;
}
