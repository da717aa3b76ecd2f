import { z } from 'zod';
import { counted, idsOf } from '../../answers/lines.ts';
import type { Level } from '../../clients/client.ts';
import { CLIENTS, clientsInUse } from '../../clients/clients.ts';
import { opencode } from '../../clients/opencode.ts';
import { changeLines, PendingFiles } from '../../clients/pending-files.ts';
import { StoreError } from '../../model/errors.ts';
import { estimateTokens } from '../../model/tokens.ts';
import { noStoreError } from '../../store/place.ts';
import { getTask } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { flag, text } from '../schema.ts';

export const exportAgents = defineOperation({
  name: 'export_agents',
  effect: 'write',
  store: 'optional',
  input: z.object({
    user: flag("Write the host-wide decisions into the user's own instruction files"),
    task: text("Add this task's decisions"),
    dry_run: flag('Show the block without writing it'),
  }),
  commands: [
    {
      name: 'export agents',
      summary: 'Write the always-on decisions into AGENTS.md, CLAUDE.md or GEMINI.md',
      examples: ['export agents', 'export agents --task T7 --dry-run', 'export agents --user'],
    },
  ],
  async run({ user, task: id, dry_run: dryRun = false }, session) {
    const { exportBlock } = await import('../../clients/instructions/exported.ts');
    const { ensureBlock, filesWithBlock, writeBlock } = await import('../../clients/instructions/placement.ts');
    const { place } = session;
    const level: Level = user ? 'user' : 'project';
    if (level === 'project' && !place.hasStore) throw noStoreError(place);
    const task = id === undefined ? undefined : getTask(session, id);
    if (user && task?.scope === 'project') session.warn(`Every project will now be given ${task.id}'s decisions.`);
    const block = exportBlock(session.workgraph, level, task);
    const pending = new PendingFiles();
    const blockFiles = (): string[] => CLIENTS.flatMap((client) => filesWithBlock(place, pending, client, level));
    // Where setup has run, it has chosen the clients.
    if (blockFiles().length === 0) for (const client of clientsInUse(place)) ensureBlock(place, pending, client, level);
    if (blockFiles().length === 0 && user) {
      throw new StoreError('not-found', 'No agent client was found.', 'Run `ctxstore setup CLIENT --user` first.');
    }
    // With no client in sight, opencode's choice of file suits the most: AGENTS.md, or else CLAUDE.md.
    if (blockFiles().length === 0) ensureBlock(place, pending, opencode, level);
    for (const path of blockFiles()) writeBlock(place, pending, path, block);
    return { decisions: idsOf(block.decisions), text: block.content, dryRun, files: pending.save(place, dryRun) };
  },
  render({ decisions, text: content, dryRun, files }) {
    const size = `The block holds ${counted(decisions.length, 'decision')}, and costs about ${estimateTokens(content)} tokens in every request.`;
    const changes = files.length > 0 ? changeLines(files) : ['The instruction files are up to date.'];
    return [size, ...(dryRun ? ['Dry run. Nothing was written:', ...changes, '', content] : changes)].join('\n');
  },
});
