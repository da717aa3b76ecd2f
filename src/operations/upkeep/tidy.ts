import { z } from 'zod';
import { counted, oneLine } from '../../answers/lines.ts';
import { tidyReportTitle } from '../../answers/tidy-report.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import { ensureHostName } from '../../store/host.ts';
import { defineOperation } from '../operation.ts';
import { flag } from '../schema.ts';

const HEADINGS = {
  duplicate: 'Near-duplicate decisions: supersede one',
  overlap: 'Overlapping decisions: check that they agree',
  'dead-link': 'Dead links and sources',
  'undefined-topic': 'Topics with no file',
  'stale-task': 'Open tasks untouched for 7 days, with their commits',
  unticked: 'Unticked plan items in closed tasks: `task done --carry` keeps them',
};

export interface Finding {
  readonly kind: keyof typeof HEADINGS;
  readonly ids: readonly string[];
  readonly text: string;
  readonly details?: readonly string[];
}

export const tidy = defineOperation({
  name: 'tidy',
  effect: 'write',
  heals: false,
  input: z.object({ save: flag('Keep the report in the store, where briefings mention it') }),
  commands: [
    { name: 'tidy', summary: 'Report what needs upkeep, changing no record', examples: ['tidy', 'tidy --save'] },
  ],
  async run({ save }, session) {
    const { findUntidiness } = await import('./tidy-findings.ts');
    const findings = findUntidiness(session.workgraph);
    if (!save) return { findings, saved: undefined };
    const key = `tidy.${ensureHostName(session.place)}.md`;
    await session.write('project', (writer) =>
      writer.writeFile(key, `${tidyReportTitle(findings.length)}\n\n${reportText(findings)}\n`),
    );
    return { findings, saved: `${STORE_FOLDER}/${key}` };
  },
  render: ({ findings, saved }) =>
    reportText(findings) + (saved ? `\n\nSaved ${counted(findings.length, 'finding')} in ${saved}.` : ''),
});

function reportText(findings: readonly Finding[]): string {
  const sections = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const lines = findings
      .filter((finding) => finding.kind === kind)
      .flatMap(({ text, details = [] }) => [
        `- ${oneLine(text)}`,
        ...details.map((detail) => `  - ${oneLine(detail)}`),
      ]);
    return lines.length > 0 ? [`## ${heading}\n${lines.join('\n')}`] : [];
  });
  return sections.join('\n\n') || 'Nothing to tidy.';
}
