import { z } from 'zod';
import { UNKNOWN_FORMAT } from '../../importers/draft.ts';
import type { ImportReport } from '../../importers/report.ts';
import { defineOperation } from '../operation.ts';

const input = z.object({
  path: z.string().min(1).describe('A file or a folder'),
  dry_run: z.boolean().optional().describe('Show the plan, and write nothing'),
  host: z.string().min(1).optional().describe('The machine that the imported tasks changed'),
  global: z.boolean().optional().describe('Import into the host-wide store'),
  as: z
    .enum(['decisions', 'topics', 'rules'])
    .optional()
    .describe('What to make of markdown with no format of its own'),
  move: z
    .boolean()
    .optional()
    .describe('Also take what is now sure to arrive out of the instruction files, after showing it'),
  yes: z.boolean().optional().describe('With --move, do not ask'),
  undo: z.boolean().optional().describe('Put back what the last --move took out'),
});

export const importFolder = defineOperation({
  name: 'import_folder',
  input,
  effect: 'write',
  store: 'optional',
  tool: {
    toolset: 'core',
    description: 'Import Task.list, ADRs or rule files in the project. Safe to rerun.',
    omit: ['host', 'global', 'as', 'move', 'yes', 'undo'],
  },
  commands: [
    {
      name: 'import',
      summary: 'Bring in a Workspace, decision records, rule files, a backlog or notes',
      positional: ['path'],
      examples: [
        'import docs/adr',
        'import . --dry-run',
        'import . --move',
        'import ~/Workspace --host vps --global',
        'import ~/vault/Rules --as decisions',
      ],
    },
  ],
  async run(request, session): Promise<ImportReport> {
    const { runImport } = await import('./run.ts');
    return runImport(request, session);
  },
  async render(report, session) {
    const { renderReport } = await import('./render.ts');
    return renderReport(report, session);
  },
  foundProblems: (report) => holdsNothingKnown(report) || (report.move?.state === 'shown' && !report.dry_run),
});

/** Whether no format recognised anything at the path. */
function holdsNothingKnown({ records, skipped, restored }: ImportReport): boolean {
  return (
    !restored &&
    records.length === 0 &&
    skipped.every(({ source, reason }) => reason === UNKNOWN_FORMAT || !/\.(?:mdc?|list)$/i.test(source))
  );
}
