import { dayOf } from '../../model/dates.ts';
import { StoreError } from '../../model/errors.ts';
import { isLinked } from '../../model/ids.ts';
import type { Decision } from '../../model/records.ts';
import { hostName } from '../../store/host.ts';
import { removeKeptPrompt } from '../../store/usage.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { readArguments } from '../arguments.ts';
import { saveDecision } from '../decisions/save-decision.ts';
import { errorText } from '../dispatch.ts';
import type { Operation } from '../operation.ts';
import type { Session, Terminal } from '../session.ts';
import { updateTask } from '../tasks/update-task.ts';
import { saveTopic } from '../topics/save-topic.ts';
import { approve } from '../upkeep/approve.ts';
import { decisionFindings, declareCompatible } from './decision-findings.ts';
import { commandOf, type Fix, HEADINGS, itemLines, keyOf, PLACEHOLDER, type QueueItem } from './finding.ts';
import { linkFindings } from './link-findings.ts';
import { taskFindings } from './task-findings.ts';

/** The operation behind each command of a fix, and the arguments that its subject gives. */
const FIX_OPERATIONS: Record<Exclude<Fix['command'], 'edit'>, (subject: string) => [Operation, object]> = {
  'decision add': (title) => [saveDecision, { title }],
  'decision set': (id) => [saveDecision, { id }],
  'task set': (id) => [updateTask, { id }],
  'task done': (id) => [updateTask, { id, status: 'done' }],
  topic: (name) => [saveTopic, { name }],
  approve: (id) => [approve, { ids: [id] }],
};

/** All that needs upkeep and was not dismissed, the most harmful first. It changes nothing in the store. */
export function findQueue(workgraph: Workgraph): QueueItem[] {
  const lists = workgraph.files('dismissed').map(({ key }) => workgraph.text(key));
  const dismissed = new Set(lists.flatMap((text) => text.match(/(?<=^[-*+] +`?)[0-9a-f]+/gm) ?? []));
  const kinds = Object.keys(HEADINGS);
  return [...decisionFindings(workgraph), ...linkFindings(workgraph), ...taskFindings(workgraph)]
    .filter(({ records }) => records.length === 0 || records.some(({ scope }) => !isLinked(scope)))
    .filter((item) => !dismissed.has(keyOf(item)))
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind));
}

export function getItems(queue: readonly QueueItem[], keys: readonly string[]): QueueItem[] {
  return [...new Set(keys.map((key) => key.trim().toLowerCase()))].map((key) => {
    const item = queue.find((each) => keyOf(each) === key);
    if (item) return item;
    const next = 'Run tidy, and give the key that it shows. Nothing was dismissed.';
    throw new StoreError('not-found', `The queue has no item "${key.slice(0, 40)}".`, next);
  });
}

/**
 * A conflict is dismissed by declaring the pair compatible, which also ends its mark. Any other key goes in this host's
 * list, which every host reads. The list names no prompt: a key is only a hash.
 */
export async function dismiss(session: Session, item: QueueItem): Promise<void> {
  const { workgraph, place } = session;
  if (item.kind === 'conflict') {
    await runFix(session, declareCompatible(...(item.records as [Decision, Decision])));
    return;
  }
  const key = `dismissed.${hostName(place)}.md`;
  const line = ['-', keyOf(item), dayOf(), item.kind, ...item.records.slice(0, 5).map(({ id }) => id)].join(' ');
  await session.write('project', (writer) => {
    const earlier = workgraph.findFile(key) ? workgraph.text(key).trimEnd() : '# Dismissed in tidy\n';
    writer.writeFile(key, `${earlier}\n${line}\n`);
  });
  if (item.prompt) removeKeptPrompt(place, item.prompt);
}

/** Asks about each item in turn. The queue is made again after a change, which may have settled other items too. */
export async function walkQueue(session: Session, terminal: Terminal): Promise<void> {
  const seen = new Set<string>();
  let queue = findQueue(session.workgraph);
  for (let said = ''; ; ) {
    const left = queue.filter((each) => !seen.has(keyOf(each)));
    const [item] = left;
    if (!item) return;
    const choices = item.fixes.map((fix, at) => `  ${at + 1}) ${commandOf(fix)}`);
    const text = [said, `${HEADINGS[item.kind]} (${left.length} left)`, ...itemLines(item), ...choices].join('\n');
    const reply = (
      await terminal.ask(text, 'A number, d to dismiss for good, Enter to skip, q to quit:')
    )?.toLowerCase();
    if (reply === undefined || reply === 'q') return;
    const outcome = await act(session, terminal, item, reply);
    said = outcome.text && `${outcome.text}\n`;
    if (outcome.isDone) seen.add(keyOf(item));
    if (outcome.isDone && reply !== '') queue = findQueue(session.workgraph);
  }
}

async function act(
  session: Session,
  terminal: Terminal,
  item: QueueItem,
  reply: string,
): Promise<{ text: string; isDone: boolean }> {
  if (reply === '') return { text: '', isDone: true };
  try {
    if (reply === 'd') {
      await dismiss(session, item);
      return { text: 'Dismissed.', isDone: true };
    }
    const fix = item.fixes[Number(reply) - 1];
    if (!fix) return { text: `"${reply}" is not one of the choices.`, isDone: false };
    const filled = await withAnswer(terminal, fix);
    return filled
      ? { text: await runFix(session, filled), isDone: true }
      : { text: 'Nothing was typed.', isDone: false };
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    return { text: errorText(error), isDone: false };
  }
}

/** Asks for the text that the fix leaves open, if it leaves any. */
async function withAnswer(terminal: Terminal, fix: Fix): Promise<Fix | undefined> {
  const [name, value] = Object.entries(fix.flags ?? {}).find(([, each]) => [each].flat().includes(PLACEHOLDER)) ?? [];
  if (name === undefined) return fix;
  const typed = await terminal.ask('', `${PLACEHOLDER} for --${name}:`);
  if (!typed) return undefined;
  const filled = Array.isArray(value) ? value.map((each) => (each === PLACEHOLDER ? typed : each)) : typed;
  return { ...fix, flags: { ...fix.flags, [name]: filled } };
}

async function runFix(session: Session, fix: Fix): Promise<string> {
  if (fix.command === 'edit') return `Edit ${fix.subject} in your editor. It stays in the queue until then.`;
  const [operation, given] = FIX_OPERATIONS[fix.command](fix.subject);
  const result = await operation.run(readArguments(operation, { ...given, ...fix.flags }, session), session);
  return operation.render(result, session);
}
