import { basename, resolve } from 'node:path';
import { z } from 'zod';
import { oneLine } from '../../answers/lines.ts';
import { followLinks } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import { fold } from '../../model/ids.ts';
import type { Place } from '../../store/place.ts';
import { defineOperation } from '../operation.ts';
import { text } from '../schema.ts';
import { knownProjects, readChoices, saveChoices } from './known-projects.ts';

export const projects = defineOperation({
  name: 'projects',
  effect: 'write',
  store: 'optional',
  input: z.object({
    agents: z.enum(['allow', 'deny']).optional().describe('Whether agents on this machine may ask about every project'),
    hide: text('Leave this project out of --all: its name or its root'),
    show: text("Take a hidden project back in: its folder's name or its root"),
  }),
  commands: [
    {
      name: 'projects',
      summary: 'List the projects that --all covers, and say whether agents may use it',
      examples: ['projects', 'projects --agents allow', 'projects --hide old-blog'],
    },
  ],
  run({ agents, hide, show }, { place }) {
    const old = readChoices(place);
    const hidden = new Set(old.hidden);
    if (hide !== undefined) hidden.add(getRoot(place, hide, knownProjects(place)));
    if (show !== undefined)
      hidden.delete(
        getRoot(
          place,
          show,
          old.hidden.map((root) => ({ name: fold(basename(root)), root })),
        ),
      );
    const allowAgents = agents ? agents === 'allow' : old.allowAgents;
    if (agents ?? hide ?? show) saveChoices(place, { allowAgents, hidden: [...hidden] });
    return {
      projects: knownProjects(place).map(({ name, root, isGone }) => ({ name, root, gone: isGone })),
      hidden: [...hidden],
      agents: allowAgents ? 'allow' : 'deny',
    };
  },
  render: ({ projects: known, hidden, agents }) =>
    [
      ...known.map(({ name, root, gone }) => oneLine(`${name}: ${root}${gone ? ' (its store is gone)' : ''}`)),
      ...(known.length === 0 ? ['This machine has opened no project yet.'] : []),
      ...hidden.map((root) => oneLine(`Hidden: ${root}`)),
      agents === 'allow'
        ? 'Agents may ask about every project, except over HTTP.'
        : 'Agents may not ask about other projects. `ctxstore projects --agents allow` lets them.',
    ].join('\n'),
});

function getRoot(place: Place, typed: string, among: readonly { name?: string; root: string }[]): string {
  const path = followLinks(resolve(place.cwd, typed));
  const found = among.find(({ name }) => name === fold(typed)) ?? among.find(({ root }) => root === path);
  if (!found) throw new StoreError('not-found', `"${typed}" is no such project.`, '`ctxstore projects` lists them.');
  return found.root;
}
