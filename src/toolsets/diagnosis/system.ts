import type { Budget } from '../../answers/budget.ts';
import { headed, idsOf, listed } from '../../answers/lines.ts';
import { inIdOrder } from '../../graph/graph.ts';
import { ancestorsOf } from '../../graph/task-relations.ts';
import type { Task, WorkRecord } from '../../model/records.ts';
import { findNearest } from '../../model/suggest.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { comparable, refuse } from '../checks.ts';

const MAX_NAMED_ROWS = 30;

/** A row of a table, or an item of a list, that a person wrote. */
export interface ListedRow {
  readonly name: string;
  /** All of it, on one line. */
  readonly text: string;
}

/** What the topics say of the system that a task is about. */
export interface System {
  readonly stages: readonly ListedRow[];
  readonly routes: readonly ListedRow[];
  readonly gates: readonly ListedRow[];
}

/** The name as the table spells it. With no table, any name will do. */
export function getRowName(rows: readonly ListedRow[], noun: string, typed: string | undefined): string | undefined {
  if (typed === undefined || rows.length === 0) return typed;
  const row =
    rows.find(({ name }) => comparable(name) === comparable(typed)) ??
    rows.find(({ name }) => spellingsOf(name).includes(comparable(typed)));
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
  return [number, rest, ...rest.split(/[()]/)].map(comparable).filter(Boolean);
}

/** Whole headings only: a topic on nginx has "Routes", and a routine has "Stage the files". */
export const HEADINGS = {
  routes: heading('log(?:ging)?[ -]?(?:routes?|paths?)|로그 ?(?:경로|루트|라우트)|ログ経路'),
  gates: heading('gates?|skip conditions?|게이트|관문|건너뛰는 조건|ゲート'),
  stages: heading('(?:pipeline |system |request )?stages?|(?:처리 ?)?단계|스테이지|段階|ステージ'),
};
/** A quick check, so that most topics need not be parsed. */
const MAY_HOLD_TABLES =
  /stage|gate|skip|route|path|단계|스테이지|경로|루트|라우트|게이트|관문|건너|段階|ステージ|経路|ゲート/i;
const TITLES: Record<keyof System, string> = { stages: 'Stages', routes: 'Log routes', gates: 'Gates' };

export interface SystemTables extends System {
  /** The topics that they stand in. */
  readonly topics: readonly string[];
}

/** From the topics of the task and its parents. A task with no topics uses the tables of all topics. */
export async function readSystem(workgraph: Workgraph, task: Task): Promise<SystemTables> {
  const found: (System & { id: string })[] = [];
  for (const topic of topicsOf(workgraph, task)) {
    const body = workgraph.body(topic).normalize('NFC');
    if (!MAY_HOLD_TABLES.test(body)) continue;
    const { readListings } = await import('./listings.ts');
    const tables = readListings(body, HEADINGS);
    if (Object.values(tables).some((rows) => rows.length > 0)) found.push({ id: topic.id, ...tables });
  }
  const rowsOf = (name: keyof System): ListedRow[] => found.flatMap((each) => each[name]);
  return { topics: idsOf(found), stages: rowsOf('stages'), routes: rowsOf('routes'), gates: rowsOf('gates') };
}

export function systemLines(system: SystemTables, budget: Budget): string[] {
  const tables = (Object.keys(TITLES) as (keyof System)[]).flatMap((name, at, all) => {
    const lines = system[name].map(({ text }) => `- ${text}`);
    const shown = budget.part(1 / (all.length - at)).takeEach(lines, String);
    const more = lines.length - shown.length;
    return headed(`${TITLES[name]}:`, more > 0 ? [...shown, `${more} more: read_records has them.`] : shown);
  });
  const missing = (['stages', 'routes'] as const).filter((name) => system[name].length === 0);
  const headings = missing.map((name) => `"## ${TITLES[name]}"`).join(' or ');
  return [
    ...headed(`The system, from ${listed(system.topics)}.`, tables),
    ...(headings ? [`No topic of this task has a list under ${headings}, so any such name is taken.`] : []),
  ];
}

function topicsOf({ graph }: Workgraph, task: Task): WorkRecord[] {
  const line = [task, ...ancestorsOf(graph, task)];
  if (line.some(({ topics }) => topics.length > 0))
    return [...new Set(line.flatMap((each) => graph.targets(each, 'topic')))];
  return inIdOrder([...graph.records()].filter(({ kind, scope }) => kind === 'topic' && scope === task.scope));
}

/** It may be numbered, be called a table, or have a remark after it. */
function heading(names: string): RegExp {
  return new RegExp(
    String.raw`^[\d.)*_\s]*(?:${names})(?: ?(?:table|names?|표|목록|이름|명))?[*_\s]*(?:[(:：/–—].*)?$`,
  );
}
