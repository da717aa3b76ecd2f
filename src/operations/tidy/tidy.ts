import { z } from 'zod';
import { counted, oneLine } from '../../answers/lines.ts';
import { tidyReportTitle } from '../../answers/tidy-report.ts';
import { StoreError } from '../../model/errors.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import { hostName } from '../../store/host.ts';
import { defineOperation } from '../operation.ts';
import { flag, names } from '../schema.ts';
import type { Session } from '../session.ts';
import { type Finding, findingOf, HEADINGS, itemLines, type QueueItem } from './finding.ts';

const MAX_AGENT_TOKENS = 1500;

interface Tidied {
  readonly findings: readonly Finding[];
  /** For an agent: how many more did not fit. */
  readonly omitted?: number;
  readonly dismissed?: readonly string[];
  readonly saved?: string;
}

export const tidy = defineOperation({
  name: 'tidy',
  effect: 'write',
  heals: false,
  input: z.object({
    dismiss: names('Items to hide for good, by their keys'),
    interactive: flag('Go through the items at a terminal, and settle each'),
    save: flag('Keep the report in the store, where briefings mention it'),
  }),
  tool: {
    toolset: 'core',
    description: 'List conflicts, stale decisions and unsaved rules, with fixes.',
    omit: ['interactive', 'save'],
  },
  commands: [
    {
      name: 'tidy',
      summary: 'List what needs upkeep, the most harmful first, with the command that settles each',
      examples: ['tidy', 'tidy --interactive', 'tidy --dismiss 3fa91c2', 'tidy --save'],
    },
  ],
  async run({ dismiss: keys = [], interactive, save }, session): Promise<Tidied> {
    const { dismiss, findQueue, getItems, walkQueue } = await import('./queue.ts');
    const { workgraph, terminal } = session;
    // What the agent reads next is for the queue, and no miss of its last request.
    session.lastRequest = undefined;
    if (interactive && !terminal) {
      const next = 'Run it in your own, or leave the flag out to list the items with their commands.';
      throw new StoreError('refused', '--interactive needs a terminal, and this is none.', next);
    }
    for (const item of keys.length > 0 ? getItems(findQueue(workgraph), keys) : []) await dismiss(session, item);
    if (interactive && terminal) await walkQueue(session, terminal);
    const queue = findQueue(workgraph);
    return {
      ...fitted(session, queue.map(findingOf)),
      dismissed: keys.length > 0 ? keys : undefined,
      saved: save ? await saveReport(session, queue) : undefined,
    };
  },
  render({ findings, omitted = 0, dismissed, saved }, { caller }) {
    if (dismissed) return `Dismissed ${dismissed.join(', ')}. ${counted(findings.length + omitted, 'item')} left.`;
    const how = caller === 'agent' ? 'tidy with dismiss: [KEY]' : '`ctxstore tidy --dismiss KEY`';
    return [
      reportText(findings),
      omitted > 0 && `${omitted} less harmful items follow once these are settled. \`ctxstore tidy\` lists all.`,
      findings.length > 0 && `${how} hides an item for good.`,
      saved && `Saved the report in ${saved}.`,
    ]
      .filter(Boolean)
      .join('\n\n');
  },
});

function fitted(session: Session, all: readonly Finding[]): Pick<Tidied, 'findings' | 'omitted'> {
  if (session.caller !== 'agent') return { findings: all };
  const budget = session.budget().part(0.9, MAX_AGENT_TOKENS);
  const fitting = budget.takeEach(all, (each) => reportText([each])).length;
  const findings = all.slice(0, Math.max(1, fitting));
  return { findings, omitted: all.length - findings.length };
}

/** The report is synced and committed, so it leaves out the items that quote a prompt. */
async function saveReport(session: Session, queue: readonly QueueItem[]): Promise<string> {
  const findings = queue.filter((item) => !item.prompt).map(findingOf);
  const key = `tidy.${hostName(session.place)}.md`;
  const text = `${tidyReportTitle(findings.length)}\n\n${reportText(findings)}\n`;
  await session.write('project', (writer) => writer.writeFile(key, text));
  return `${STORE_FOLDER}/${key}`;
}

function reportText(findings: readonly Finding[]): string {
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const lines = findings
      .filter((finding) => finding.kind === kind)
      .flatMap(({ text, details, key, command, alternatives }) => [
        ...itemLines({ text: `${oneLine(text, 600)} (key ${key})`, details }),
        ...[command, ...alternatives].map((each, at) => `  ${at === 0 ? 'Run' : ' or'}: ${oneLine(each)}`),
      ]);
    return lines.length > 0 ? [`## ${heading}\n${lines.join('\n')}`] : [];
  });
  return sections.join('\n\n') || 'Nothing to tidy.';
}
