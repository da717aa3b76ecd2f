import { z } from 'zod';
import { counted } from '../../answers/lines.ts';
import { writeAtomically } from '../../fs/atomic.ts';
import { findStats } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import { defineOperation } from '../operation.ts';
import { text } from '../schema.ts';
import { destinationOf, includeGlobal, prefixOf, sourceOf, titlePrefix } from './request.ts';

export const exportMediawiki = defineOperation({
  name: 'export_mediawiki',
  effect: 'read',
  input: z.object({
    out: text('Write to this file instead of standard output'),
    prefix: titlePrefix,
    global: includeGlobal,
  }),
  commands: [
    {
      name: 'export mediawiki',
      summary: 'Print the records as an XML dump that MediaWiki imports',
      rawOutput: true,
      examples: ['export mediawiki > dump.xml', 'export mediawiki --out dump.xml --prefix Ops'],
    },
  ],
  async run({ out, prefix, global }, session): Promise<{ pages: number; xml?: string; file?: string }> {
    const file = out === undefined ? undefined : destinationOf(session.place, out);
    if (file !== undefined && findStats(file)?.isFile() === false) {
      throw new StoreError(
        'usage',
        `${out} is not a regular file.`,
        'Name a file, or leave out --out to print the dump.',
      );
    }
    const { dumpOf } = await import('../../exporters/mediawiki/dump.ts');
    const { xml, pages } = dumpOf(await sourceOf(session, global), prefixOf(session, prefix), new Date());
    if (file === undefined) return { pages, xml };
    writeAtomically(file, xml);
    return { pages, file };
  },
  render: ({ pages, xml, file }) => xml ?? `Wrote ${counted(pages, 'page')} to ${file}.`,
});
