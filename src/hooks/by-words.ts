// Decisions that no trigger brings, found by the words of a command, a path or an error. Nobody asked for them, so the
// search takes only strong evidence.
import type { Graph } from '../graph/graph.ts';
import type { Hosts } from '../graph/standing.ts';
import { type Action, effectsOfAction, matchAction } from '../triggers/actions.ts';
import { programName } from '../triggers/command-patterns.ts';
import { namedHosts } from './action.ts';
import { fingerprint, type Memory } from './memory.ts';
import type { Message } from './message.ts';

const MAX_TEXTS = 4;
const MAX_WORDS = 8;
/** Agents run these in every kind of work, so they say nothing about it. */
const EVERYDAY_COMMAND =
  /^(?:cd|ls|pwd|cat|head|tail|less|wc|echo|printf|e?grep|rg|find|sed|awk|sort|uniq|cut|tr|tee|xargs|jq|diff|test|\[|true|false|which|command|sleep|date|mkdir|touch|export|set|exit|env|time|timeout|sudo|ssh|(?:ba|z)?sh|ctxstore|git (?:status|diff|log|show|add|grep|blame|rev-parse|ls-files))(?: |$)/;

/** Whether `addByWords` will search, for which it needs the whole store. */
export function hasNewWords(graph: Graph, action: Action, memory: Memory): boolean {
  return textsOf(graph, action).some((text) => !memory.once.includes(fingerprint(markOf(text))));
}

/** Each command and each path is looked up once in a conversation. */
export function addByWords(message: Message): void {
  const { workgraph, action } = message;
  const texts = action ? textsOf(workgraph.graph, action).filter((text) => !message.hasMark(markOf(text))) : [];
  if (texts.length === 0) return;
  for (const text of texts) message.mark(markOf(text));
  const hosts = hostsOf(message);
  const found = texts.flatMap((text) => workgraph.search.findStrongMatches({ text, kind: 'action', hosts }));
  const heading = `Decisions that seem to be about this ${action?.command === undefined ? 'file' : 'command'}:`;
  message.addNewDecisions(heading, [...new Set(found)], hosts);
}

export function addForErrors(message: Message): void {
  const text = message.event.tool?.errors.join('\n');
  if (!text) return;
  const hosts = hostsOf(message);
  const found = message.workgraph.search.findStrongMatches({ text, kind: 'error', hosts });
  message.addNewDecisions('Decisions that may explain this error:', found, hosts);
}

/**
 * One text for each simple command, or for each path. A guard must never wait for the search index, and a path that has a
 * trigger needs no guess, so these have none.
 */
function textsOf(graph: Graph, action: Action): string[] {
  const { runs, files } = effectsOfAction(action);
  const commands = runs
    // An argument with spaces is a message or a script, and says little about the command.
    .map(({ words: [program = '', ...args] }) => [programName(program), ...args.filter((word) => !/\s/.test(word))])
    .map((words) => words.slice(0, MAX_WORDS).join(' '))
    .filter((text) => text !== '' && !EVERYDAY_COMMAND.test(text));
  const paths = files
    .filter((file) => file.isEdit || action.command === undefined)
    .map((file) => file.local || file.path);
  const texts = [...new Set([...commands, ...paths.filter((path) => !/\.workgraph\/|^\/?dev\//.test(path))])];
  if (texts.length === 0) return [];
  const matches = matchAction(graph, action, graph.cached(namedHosts));
  const isCovered = matches.some(({ decision }) => decision.enforce || action.command === undefined);
  return isCovered ? [] : texts.slice(0, MAX_TEXTS);
}

function markOf(text: string): string {
  return `words ${text}`;
}

function hostsOf({ hosts, action }: Message): Hosts {
  return new Set([...hosts, ...(action ? effectsOfAction(action).runs.flatMap((run) => run.hosts) : [])]);
}
