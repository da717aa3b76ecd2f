import { z } from 'zod';
import { asText, oneLine } from '../../answers/lines.ts';
import { StoreError } from '../../model/errors.ts';
import { fold } from '../../model/ids.ts';
import { defineOperation } from '../operation.ts';
import { flag } from '../schema.ts';
import type { Session } from '../session.ts';

/** People type these as a subcommand, as in `task add`. Saved as a term, one would match far too many requests. */
const SUBCOMMAND_WORDS = ['add', 'set', 'list', 'remove'];

export const addSynonyms = defineOperation({
  name: 'add_synonyms',
  effect: 'write',
  input: z.object({
    term: z.string().trim().min(1).describe('The word that decisions use'),
    aliases: z.array(z.string().trim().min(1)).min(1).describe('Other words for it, in any language'),
    global: flag('Add them to the host-wide vocabulary'),
  }),
  tool: {
    toolset: 'core',
    description: "Add the user's own words for a term, in any language.",
    omit: ['global'],
  },
  commands: [
    {
      name: 'vocab',
      summary: 'Add synonyms to the vocabulary',
      positional: ['term', 'aliases...'],
      examples: ['vocab certificate cert 인증서 証明書'],
    },
  ],
  run(input, session) {
    const term = oneLine(input.term);
    if (session.caller === 'person' && SUBCOMMAND_WORDS.includes(term)) {
      const next = `Write \`ctxstore vocab TERM ALIAS…\`. To mean the word "${term}", give it as an alias.`;
      throw new StoreError('usage', `vocab has no subcommand "${term}".`, next);
    }
    return session.write(input.global ? 'global' : 'project', (writer) => {
      // What only this project knows still has to be written for the others.
      const known = new Set([term, ...(input.global ? [] : aliasesOf(session, term))].map(fold));
      const added = input.aliases
        .map((alias) => oneLine(alias))
        .filter((alias) => !known.has(fold(alias)) && known.add(fold(alias)));
      if (added.length > 0) writer.addSynonyms({ term, aliases: added });
      return { term, aliases: aliasesOf(session, term), added };
    });
  },
  render: ({ term, aliases, added }) =>
    asText(`${term}: ${aliases.join(', ')}${added.length > 0 ? '' : '\nNothing changed.'}`),
});

function aliasesOf(session: Session, term: string): string[] {
  const groups = session.workgraph.vocabulary.filter((group) => fold(group.term) === fold(term));
  return [...new Set(groups.flatMap((group) => group.aliases))];
}
