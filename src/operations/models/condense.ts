import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { quote } from '../../answers/lines.ts';
import { hashBytes } from '../../fs/hash.ts';
import { decodeLossy } from '../../markdown/encoding.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, fold } from '../../model/ids.ts';
import type { Task } from '../../model/records.ts';
import { getForWrite, getTask } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { flag, text } from '../schema.ts';
import type { Session } from '../session.ts';
import { attach, type FileToAttach, readAttachment } from '../tasks/attachments.ts';
import { getChatModel, isAccepted, NOT_WRITTEN } from './chat-model.ts';

/** What is condensed. */
interface Original {
  readonly text: string;
  /** Where it is kept, within its task. */
  readonly place: string;
  /** For what the store does not hold yet. */
  readonly attachment?: FileToAttach;
}

/** About 150 requests: most of an hour for a small model on a CPU. */
const MAX_CHARACTERS = 1_000_000;

export const modelCondense = defineOperation({
  name: 'model_condense',
  effect: 'write',
  input: z.object({
    id: text('The task; by default the current one. With no --file or --text, its log is condensed'),
    file: text('An attachment of the task, or a file, which is then attached'),
    text: text('The text itself, or - for standard input. It is attached'),
    as: z.enum(['note', 'decision']).default('note').describe("A note in the task's log, or a proposed decision"),
    yes: flag('Write without asking'),
  }),
  commands: [
    {
      name: 'model condense',
      summary: 'Let your chat model condense a log or a file into a note or a proposed decision',
      positional: ['id?'],
      examples: [
        'model condense T7',
        'model condense T7 --file build.log --as decision',
        'model condense --text - --yes',
      ],
    },
  ],
  async run(input, session) {
    const model = getChatModel(session);
    const { writeNote, writeProposal } = await import('../../inference/chat/jobs.ts');
    const task = input.id ? getTask(session, input.id) : session.currentTask();
    if (!task) throw new StoreError('usage', 'There is no current task.', 'Name the task that keeps the original.');
    const original = readOriginal(session, task, input);
    const plain = checked(original);
    const progress = (step: string): void => session.progress(step);
    progress(`Asking ${model.name}…`);
    const proposal = input.as === 'decision' ? await writeProposal(model, plain, progress) : undefined;
    const credit = `(Condensed by ${model.name} from ${original.place} of ${bare(task.id)}.)`;
    const body = `${proposal?.body ?? (await writeNote(model, plain, progress))}\n\n${credit}`;
    const shown = proposal ? [proposal.title, ...proposal.when.map((each) => `when: ${each}`), body].join('\n') : body;
    if (!(await isAccepted(session, input.yes, quote(shown)))) return { text: shown, written: undefined };
    return session.write(task.scope, (writer) => {
      const current = getForWrite(session, task.id, 'task');
      if (original.attachment) attach(session, writer, current, original.attachment);
      if (!proposal) {
        writer.appendLog(current, { kind: 'note', text: body });
        return { text: shown, written: current.id };
      }
      const keys = { title: proposal.title, status: 'proposed', when: proposal.when, from: bare(current.id) };
      return { text: shown, written: writer.createDecision({ keys, body }).id };
    });
  },
  render({ text: shown, written }, { graph, terminal }) {
    if (!written) return terminal ? 'Nothing was written.' : `${quote(shown)}\n${NOT_WRITTEN}`;
    const isNote = graph.find(written)?.kind === 'task';
    const what = isNote ? 'Added to its log:' : `Proposed. \`ctxstore approve ${written}\` puts it in force:`;
    return `[${written}] ${what}\n${quote(shown)}`;
  },
});

function readOriginal(session: Session, task: Task, given: { file?: string; text?: string }): Original {
  const { workgraph } = session;
  const { file, text: typed } = given;
  // `--file -` has been replaced by standard input at this point.
  if (file !== undefined && (typed !== undefined || file.includes('\n'))) {
    throw new StoreError(
      'usage',
      '--file takes a name, and cannot go with --text.',
      'Use --text - for standard input.',
    );
  }
  if (file === undefined && typed === undefined) {
    const entries = workgraph.log(task).map((entry) => `${entry.time} ${entry.kind}: ${entry.text}`);
    return { text: entries.join('\n'), place: 'the log' };
  }
  const findAttached = (name: string): { key: string; name: string } | undefined =>
    workgraph.attachmentsOf(task).find((each) => fold(each.name) === fold(name));
  const attached = file === undefined ? undefined : findAttached(file);
  if (attached) return { text: decodeLossy(workgraph.bytes(attached.key)), place: `files/${attached.name}` };
  const read = file === undefined ? undefined : readAttachment(session, file);
  const bytes = read?.bytes ?? Buffer.from(typed ?? '');
  // Never the name of an earlier attachment: that is an original too.
  const name =
    read && !findAttached(read.name) ? read.name : `${hashBytes(bytes).slice(0, 8)}-${read?.name ?? 'input.txt'}`;
  const attachment = findAttached(name) ? undefined : { name, bytes, executable: false };
  return { text: decodeLossy(bytes), place: `files/${name}`, attachment };
}

function checked({ text: raw, place }: Original): string {
  if (raw.length > MAX_CHARACTERS) {
    const next = 'Give the part that matters, as in `tail -n 2000 FILE | ctxstore model condense --text -`.';
    throw new StoreError('limit', `The text is longer than ${MAX_CHARACTERS} characters.`, next);
  }
  if (raw.trim() !== '' && !raw.includes('\0')) return stripVTControlCharacters(raw);
  throw new StoreError('usage', `There is no text in ${place}.`, 'Name a text file with --file, or use --text -.');
}
