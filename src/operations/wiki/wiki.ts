import { z } from 'zod';
import { counted, oneLine, type Summary, summaryLine } from '../../answers/lines.ts';
import { includeGlobal, outputArguments, titlePrefix } from '../export/request.ts';
import { defineOperation } from '../operation.ts';
import { flag, names, text } from '../schema.ts';

/** A page that was left as it is. */
export interface SkippedPage {
  readonly title: string;
  readonly reason: string;
}

export interface Pushed {
  readonly created: string[];
  readonly updated: string[];
  unchanged: number;
  readonly skipped: SkippedPage[];
}

export interface Pulled {
  readonly records: (Summary & { readonly page: string })[];
  readonly skipped: SkippedPage[];
}

const wikiArguments = {
  url: text("The address of the wiki's api.php. By default, CTXSTORE_WIKI_URL"),
  prefix: titlePrefix,
  global: includeGlobal,
  dry_run: flag('Show what would change, and change nothing'),
};
const pushInput = z.object({
  ids: names('The records to send; by default all, with an index'),
  ...wikiArguments,
  ...outputArguments,
  overwrite: flag('Replace edits on the wiki that were not pulled. They stay in its history'),
});
const pullInput = z.object(wikiArguments);

export type PushInput = z.output<typeof pushInput>;
export type PullInput = z.output<typeof pullInput>;

export const wikiPush = defineOperation({
  name: 'wiki_push',
  effect: 'read',
  input: pushInput,
  commands: [
    {
      name: 'wiki push',
      summary: 'Send records to a MediaWiki, as CTXSTORE_WIKI_USER with CTXSTORE_WIKI_PASSWORD',
      positional: ['ids...?'],
      examples: ['wiki push', 'wiki push D12 T7', 'wiki push --title "Disk usage" --text - < df.txt'],
    },
  ],
  async run(input, session) {
    const pushed = await (await import('./push.ts')).push(input, session);
    return { ...pushed, dry_run: input.dry_run ?? false };
  },
  render: ({ created, updated, unchanged, skipped, dry_run }) =>
    [
      `${dry_run ? 'Dry run, nothing sent' : 'Pushed'}: ${created.length} created, ${updated.length} updated, ${unchanged} unchanged.`,
      ...skipped.map(skippedLine),
    ].join('\n'),
  foundProblems: ({ skipped }) => skipped.length > 0,
});

export const wikiPull = defineOperation({
  name: 'wiki_pull',
  effect: 'write',
  input: pullInput,
  commands: [
    {
      name: 'wiki pull',
      summary: 'Bring edits on a MediaWiki back. Decisions come as proposals',
      examples: ['wiki pull', 'wiki pull --dry-run'],
    },
  ],
  async run(input, session) {
    const pulled = await (await import('./pull.ts')).pull(input, session);
    return { ...pulled, dry_run: input.dry_run ?? false };
  },
  render({ records, skipped, dry_run }) {
    const hasProposal = !dry_run && records.some(({ status }) => status === 'proposed');
    return [
      `${dry_run ? 'Dry run, nothing written' : 'Pulled'}: ${counted(records.length, 'changed page')}.`,
      ...records.map((record) => `${summaryLine(record)} ← ${oneLine(record.page)}`),
      ...skipped.map(skippedLine),
      ...(hasProposal ? ['A proposal binds once you run `ctxstore approve`.'] : []),
    ].join('\n');
  },
  foundProblems: ({ skipped }) => skipped.length > 0,
});

function skippedLine({ title, reason }: SkippedPage): string {
  return oneLine(`Skipped ${title}: ${reason}`);
}
