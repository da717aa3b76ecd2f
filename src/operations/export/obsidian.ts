import { z } from 'zod';
import { counted, headed, listed, oneLine } from '../../answers/lines.ts';
import { defineOperation } from '../operation.ts';
import { destinationOf, includeGlobal, projectName, sourceOf } from './request.ts';

const MAX_LISTED_FILES = 20;
const REASONS = {
  edited: 'edited in the vault',
  orphaned: 'edited in the vault, and no longer in the export',
  foreign: 'not written by an export',
};

export const exportObsidian = defineOperation({
  name: 'export_obsidian',
  effect: 'read',
  input: z.object({
    dir: z.string().min(1).describe('A vault, or a folder inside one'),
    global: includeGlobal,
  }),
  commands: [
    {
      name: 'export obsidian',
      summary: 'Write the records as an Obsidian vault, or update one',
      positional: ['dir'],
      examples: ['export obsidian ~/vault/blog', 'export obsidian ~/vault/blog --global'],
    },
  ],
  async run({ dir, global }, session) {
    const folder = destinationOf(session.place, dir);
    const { vaultOf } = await import('../../exporters/obsidian/vault.ts');
    const { updateVault } = await import('../../exporters/obsidian/update.ts');
    const { Namesakes } = await import('../../exporters/obsidian/namesakes.ts');
    const namesakes = new Namesakes(folder);
    const files = vaultOf(await sourceOf(session, global), namesakes);
    const changes = updateVault(folder, projectName(session.place), files);
    const shared = changes.created.filter((path) => namesakes.has(path));
    if (shared.length > 0) {
      session.warn(
        `Other files in the vault have the names of ${listed(shared)}, so links to these give the path. ` +
          'If those files are an export too, run that one again.',
      );
    }
    return { folder, ...changes };
  },
  render({ folder, created, updated, removed, kept, unchanged }) {
    const counts = `${created.length} created, ${updated.length} updated, ${removed.length} removed, ${unchanged} unchanged`;
    const lines = kept.slice(0, MAX_LISTED_FILES).map(({ path, reason }) => `  ${oneLine(path)}: ${REASONS[reason]}`);
    const more = kept.length - lines.length;
    return [
      `Exported to ${folder}: ${counts}.`,
      ...(removed.length > 0 ? [oneLine(`Removed: ${listed(removed)}`)] : []),
      ...headed(
        `Left ${counted(kept.length, 'file')} alone. To get the store's version, move the file and export again.`,
        lines,
      ),
      ...(more > 0 ? [`  and ${more} more, which --json lists`] : []),
    ].join('\n');
  },
});
