import { z } from 'zod';
import { counted, headed, listed, oneLine } from '../../answers/lines.ts';
import { defineOperation } from '../operation.ts';
import { names } from '../schema.ts';
import {
  destinationOf,
  findOutput,
  getPages,
  includeGlobal,
  outputArguments,
  projectName,
  sourceOf,
} from './request.ts';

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
    ids: names('The records to write; by default all, with an index'),
    global: includeGlobal,
    ...outputArguments,
  }),
  commands: [
    {
      name: 'export obsidian',
      summary: 'Write the records as an Obsidian vault, or update one',
      positional: ['dir', 'ids...?'],
      examples: [
        'export obsidian ~/vault/blog',
        'export obsidian ~/vault/blog --global',
        'export obsidian ~/vault/blog D12',
        'export obsidian ~/vault/blog --title "Disk usage" --text - < df.txt',
      ],
    },
  ],
  async run({ dir, ids = [], global, ...rest }, session) {
    const folder = destinationOf(session.place, dir);
    const { outputFile, vaultOf } = await import('../../exporters/obsidian/vault.ts');
    const { updateVault } = await import('../../exporters/obsidian/update.ts');
    const { Namesakes } = await import('../../exporters/obsidian/namesakes.ts');
    const namesakes = new Namesakes(folder);
    const output = findOutput(rest, ids);
    const source = await sourceOf(session, global);
    const chosen = getPages(session, source, ids).map(({ id }) => id);
    const isChosen = ({ owner = '' }: { owner?: string }): boolean => ids.length === 0 || chosen.includes(owner);
    const files = output ? [outputFile(output)] : vaultOf(source, namesakes).filter(isChosen);
    const changes = updateVault(folder, projectName(session.place), files, !output && ids.length === 0);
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
        `Left ${counted(kept.length, 'file')} alone. \`ctxstore import\` brings an edit into its record. To get the store's version, move the file and export again.`,
        lines,
      ),
      ...(more > 0 ? [`  and ${more} more, which --json lists`] : []),
    ].join('\n');
  },
});
