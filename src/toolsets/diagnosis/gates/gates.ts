import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { z } from 'zod';
import { counted, headed, listed, summarise, summaryLine } from '../../../answers/lines.ts';
import { decodeLossy } from '../../../markdown/encoding.ts';
import type { Topic } from '../../../model/records.ts';
import { findTopicName, getForWrite, getRecord, scopeOfTyped } from '../../../operations/lookup.ts';
import { defineOperation } from '../../../operations/operation.ts';
import { keepTitle } from '../../../operations/revise.ts';
import { flag } from '../../../operations/schema.ts';
import type { Session } from '../../../operations/session.ts';
import { filesOfSource } from '../../../operations/source-files.ts';
import { refuse } from '../../checks.ts';

const MAX_FILE_BYTES = 1 << 20;
const MAX_GATES = 1000;
const MAX_SHOWN_ROWS = 20;
/** Others' code, and generated code. It is read only where `sources` names it. */
const NOT_OWN_CODE = /(?:^|\/)(?:vendor|\.?venv|target\/(?:[^/]+\/)?(?:debug|release|doc|package))(?:\/|$)|\.min\.js$/;

export const gates = defineOperation({
  name: 'gates',
  effect: 'write',
  input: z.object({
    topic: z.string().trim().min(1).describe('The topic, whose sources are read'),
    check: flag("Write nothing, and exit with 1 if the code's gates differ from the table"),
  }),
  commands: [
    {
      name: 'gates',
      summary: "Write a topic's table of early returns and skips; the first run installs ast-grep",
      positional: ['topic'],
      examples: ['gates checkout', 'gates checkout --check'],
    },
  ],
  async run({ topic: typed, check = false }, session) {
    const name = (scopeOfTyped(typed) === 'project' && findTopicName(session, typed)) || typed;
    let topic = getRecord(session, name, 'topic') as Topic;
    const rows = await readRows(session, topic);
    const { findRows, rowsMissingFrom, withRows } = await import('./table.ts');
    const old = findRows(session.workgraph.body(topic));
    if (check && !old)
      refuse(`${topic.id} has no table of gates yet.`, `Write it with \`ctxstore gates ${topic.id}\`.`);
    if (!check) {
      topic = await session.write(topic.scope, (writer) => {
        const now = getForWrite(session, topic.id, 'topic');
        return writer.edit(now, (file) => keepTitle(withRows(file, rows), now));
      });
    }
    const [added, removed] = [rowsMissingFrom(old ?? [], rows), rowsMissingFrom(rows, old ?? [])];
    return { record: summarise(session.graph, topic), gates: rows.length, written: !check, added, removed };
  },
  render({ record, gates, written, added, removed }) {
    const shown = (rows: string[]): string[] =>
      rows.length > MAX_SHOWN_ROWS
        ? [...rows.slice(0, MAX_SHOWN_ROWS), `and ${rows.length - MAX_SHOWN_ROWS} more`]
        : rows;
    const hasChanged = added.length + removed.length > 0;
    return [
      summaryLine(record),
      `${counted(gates, 'gate')}${hasChanged ? '.' : ', as in the table.'}`,
      ...headed('No longer in the code:', shown(removed)),
      ...headed('New in the code:', shown(added)),
      ...(hasChanged && !written ? [`Update the table with \`ctxstore gates ${record.id}\`.`] : []),
    ].join('\n');
  },
  foundProblems: ({ written, added, removed }) => !written && added.length + removed.length > 0,
});

async function readRows(session: Session, topic: Topic): Promise<string[]> {
  const { findLanguage, loadAstGrep } = await import('./ast-grep.ts');
  const { descendantsOf } = await import('./syntax.ts');
  const { findGates } = await import('./find-gates.ts');
  const { rowOf } = await import('./table.ts');
  const files = codeFilesOf(session, topic, (path) => findLanguage(path) !== undefined);
  const { parse } = await loadAstGrep(session);
  const rows: string[] = [];
  for (const path of files) {
    const file = resolve(session.place.checkout, path);
    if (statSync(file).size > MAX_FILE_BYTES) refuse(`${path} is larger than 1 MB.`, narrowSources(topic));
    const nodes = descendantsOf(parse(findLanguage(path) ?? '', decodeLossy(readFileSync(file))).root());
    const fault = nodes.find((node) => node.kind() === 'ERROR');
    if (fault) session.warn(`${path}:${fault.range().start.line + 1} cannot be parsed: gates near it may be missing.`);
    rows.push(...findGates(nodes).map((gate) => rowOf(path, gate)));
    if (rows.length > MAX_GATES) refuse(`${topic.id} has more than ${MAX_GATES} gates.`, narrowSources(topic));
  }
  return rows;
}

/** A source that is missing stops the command: its gates would seem to be gone. */
function codeFilesOf(session: Session, topic: Topic, isCode: (path: string) => boolean): string[] {
  const unread: string[] = [];
  const files = topic.sources.flatMap((source) => {
    const isElsewhere = /^(?:~|\w+:)/.test(source);
    const all = isElsewhere ? [] : filesOfSource(session.place, source);
    if (all.length === 0 && !isElsewhere)
      refuse(
        `${topic.id} names the source ${source}, but no file is there.`,
        "Correct it: sources start at the project's root.",
      );
    const code = all.filter((path) => isCode(path) && (NOT_OWN_CODE.test(source) || !NOT_OWN_CODE.test(path)));
    if (code.length === 0) unread.push(source);
    return code;
  });
  if (files.length === 0) {
    const next = `Name some with \`ctxstore topic ${topic.id} --sources PATH\`.`;
    refuse(`${topic.id} has no sources in JavaScript, TypeScript, PHP, Python or Rust.`, next);
  }
  if (unread.length > 0) session.warn(`Not read, as they hold no code in a known language here: ${listed(unread)}.`);
  return [...new Set(files)];
}

function narrowSources({ id }: Topic): string {
  return `Name fewer files in the sources of ${id}, or split the topic. Nothing was written.`;
}
