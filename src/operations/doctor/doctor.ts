import { z } from 'zod';
import { counted, oneLine } from '../../answers/lines.ts';
import { describeProblem } from '../../model/problems.ts';
import { KINDS } from '../../model/records.ts';
import { hostName } from '../../store/host.ts';
import { defineOperation } from '../operation.ts';

export const doctor = defineOperation({
  name: 'doctor',
  effect: 'read',
  input: z.object({}),
  commands: [{ name: 'doctor', summary: 'Check the store and the agents that are wired to it', examples: ['doctor'] }],
  async run(_, session) {
    const { workgraph, place } = session;
    const { findProblems } = await import('./problems.ts');
    const { probeWatching } = await import('../../store/reading/probe.ts');
    const { reportClients } = await import('../../clients/report.ts');
    session.markProblemsTold();
    return {
      root: place.root,
      host: hostName(place),
      records: Object.fromEntries(KINDS.map((kind) => [kind, session.graph.all(kind).length])),
      freshness: await probeWatching(place),
      clients: await reportClients(workgraph),
      problems: await findProblems(workgraph),
    };
  },
  async render({ root, host, records, freshness, clients, problems }) {
    const { renderClients } = await import('../../clients/report.ts');
    const counts = Object.entries(records).map(([kind, count]) => counted(count, kind));
    return [
      `Project ${root}, on host ${host}: ${counts.join(', ')}.`,
      `A server here follows the files in ${freshness.mode} mode${freshness.reason ? `: ${freshness.reason}` : ''}.`,
      renderClients(clients),
      problems.length > 0 ? `${counted(problems.length, 'problem')}:` : 'No problems.',
      ...problems.map((each) => `! ${oneLine(describeProblem(each))}`),
    ].join('\n');
  },
  foundProblems: ({ problems }) => problems.length > 0,
});
