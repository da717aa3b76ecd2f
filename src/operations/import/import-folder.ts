import { z } from 'zod';
import type { ImportReport } from '../../importers/report.ts';
import { defineOperation } from '../operation.ts';
import { holdsNothingKnown, renderReport } from './render.ts';

const input = z.object({
  path: z.string().min(1).describe('A file or a folder'),
  dry_run: z.boolean().optional().describe('Show the plan, and write nothing'),
  host: z.string().min(1).optional().describe('The machine that the imported tasks changed'),
  global: z.boolean().optional().describe('Import into the host-wide store'),
  as: z
    .enum(['decisions', 'topics', 'rules'])
    .optional()
    .describe('What to make of markdown with no format of its own'),
});

export const importFolder = defineOperation({
  name: 'import_folder',
  input,
  effect: 'write',
  store: 'optional',
  tool: {
    toolset: 'core',
    description: 'Import a Task.list workspace, ADRs, rule files or AGENTS.md from the project. Safe to rerun.',
    omit: ['host', 'global', 'as'],
  },
  commands: [
    {
      name: 'import',
      summary: 'Bring in a Workspace, decision records, rule files, a backlog or notes',
      positional: ['path'],
      examples: [
        'import docs/adr',
        'import . --dry-run',
        'import ~/Workspace --host vps --global',
        'import ~/vault/Rules --as decisions',
      ],
    },
  ],
  async run(request, session): Promise<ImportReport> {
    const { runImport } = await import('./run.ts');
    return runImport(request, session);
  },
  render: renderReport,
  foundProblems: holdsNothingKnown,
});
