// What the store can learn from a conversation: rules that the person states, and decisions that a prompt missed.
// Both are only noted for `tidy`. Nothing here writes to the store, or delays the agent.
import { savedInTurnHolds } from '../answers/corrections.ts';
import { findStats, namesIn } from '../fs/disk.ts';
import type { Graph } from '../graph/graph.ts';
import { normaliseId } from '../model/ids.ts';
import { textsIn } from '../model/json.ts';
import type { Decision } from '../model/records.ts';
import { hostName } from '../store/host.ts';
import { type Place, pathOf } from '../store/place.ts';
import { noteCorrection, noteMisses, removeKeptPrompt, usageKey } from '../store/usage.ts';
import { effectsOfAction } from '../triggers/actions.ts';
import { findLastingRule } from '../triggers/lasting-rules.ts';
import type { Message } from './message.ts';

const RULE_LINE = 'This prompt seems to state a lasting rule. If so, save_decision keeps it for later conversations.';
/** The kernel stamps files from a coarse clock, which runs a little behind the process's. */
const FILE_CLOCK_LAG_MILLISECONDS = 10;

/**
 * At a prompt. The sentence is kept at once, because an interrupted turn has no end event, and `settleCorrection`
 * takes it back.
 */
export function noticeCorrection(message: Message): void {
  settleCorrection(message);
  const { event, place, workgraph, memory } = message;
  const text = event.subagent || !place.hasStore ? undefined : findLastingRule(event.prompt);
  if (text === undefined) return;
  message.say(RULE_LINE);
  noteCorrection(place, text);
  memory.correction = { text, time: Date.now(), decisions: checksumOf(workgraph.graph) };
}

/** At the end of a turn: the rule stops waiting if a decision on its subject was saved meanwhile. */
export function settleCorrection({ place, workgraph, memory }: Message): void {
  const { correction } = memory;
  memory.correction = undefined;
  if (!correction || correction.decisions === checksumOf(workgraph.graph)) return;
  const { text, time } = correction;
  const saved = [...workgraph.graph.records()]
    .filter((record) => record.kind === 'decision')
    .filter(({ key }) => (findStats(pathOf(place, key))?.ctimeMs ?? 0) >= time - FILE_CLOCK_LAG_MILLISECONDS);
  if (!hasOnlyOthersWritten(place, time) && savedInTurnHolds(workgraph, saved, text))
    removeKeptPrompt(place, { kind: 'correction', text });
}

/** After a tool call, and before what it read counts as delivered. */
export function noticeMisses(message: Message): void {
  const { event, place, memory, deliveries } = message;
  // What is read for the upkeep queue has nothing to do with the words of the prompt.
  if (event.tool?.own === 'tidy' || /\bctxstore tidy\b/.test(event.tool?.command ?? '')) memory.request = undefined;
  if (!memory.request?.text) return;
  const { brought } = memory.request;
  const read = [...decisionsRead(message), ...(brought.length === 0 ? decisionFound(message) : [])];
  // The briefing's index holds every decision of a small store. That is no sign that a request would bring it.
  const known = read.filter((each) => deliveries.find(each) && !deliveries.find(each)?.isFromIndex).map(usageKey);
  noteMisses(place, { ...memory.request, brought: known.concat(brought) }, read);
}

/** The best answer to a search in the agent's own words. It comes with its text, so no read follows. */
function decisionFound({ event: { tool }, workgraph }: Message): Decision[] {
  if (tool?.own !== 'get_context' || textsIn([tool.input.paths, tool.input.command]).some(Boolean)) return [];
  const id = /^\[([^\]\s]+)\]/m.exec(textsIn(tool.response).join('\n'))?.[1];
  const record = id === undefined ? undefined : workgraph.graph.find(id);
  return record?.kind === 'decision' ? [record] : [];
}

function decisionsRead({ event: { tool }, action, workgraph }: Message): Decision[] {
  const { graph, place } = workgraph;
  const shown = /\bctxstore show ([^;&|\n]*)/.exec(tool?.command ?? '')?.[1];
  const ids = tool?.own === 'read_records' && !tool.input.view ? textsIn(tool.input.ids) : [shown ?? ''];
  const byId = ids.flatMap((each) => each.match(/[\p{L}\p{N}:_-]+/gu) ?? []).map((id) => graph.find(normaliseId(id)));
  const folder = pathOf(place, 'decisions');
  const byPath = (action ? effectsOfAction(action).files : []).map(({ isEdit, absolute: [path = ''] }) =>
    !isEdit && path.startsWith(folder) ? graph.atKey(`decisions${path.slice(folder.length)}`) : undefined,
  );
  return [...byId, ...byPath].filter((record) => record?.kind === 'decision');
}

/** It changes when any decision is added, changed or removed, in whatever order they were read. */
function checksumOf(graph: Graph): number {
  let sum = 0;
  for (const { kind, hash } of graph.records()) if (kind === 'decision') sum += Number.parseInt(hash.slice(0, 8), 16);
  return sum;
}

/** A decision that a sync brought is no sign that the agent saved one. */
function hasOnlyOthersWritten(place: Place, since: number): boolean {
  const written = namesIn(pathOf(place, 'hosts')).filter(
    (name) => name.endsWith('.now.md') && (findStats(pathOf(place, `hosts/${name}`))?.ctimeMs ?? 0) > since,
  );
  return written.length > 0 && !written.includes(`${hostName(place)}.now.md`);
}
