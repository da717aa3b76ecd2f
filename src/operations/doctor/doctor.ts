import { z } from 'zod';
import { counted, oneLine } from '../../answers/lines.ts';
import { describeProblem } from '../../model/problems.ts';
import { KINDS } from '../../model/records.ts';
import { hostName } from '../../store/host.ts';
import { defineOperation } from '../operation.ts';

/** The checks load the clients' config readers, which no other command should pay for. */
let renderClients: typeof import('../../clients/report.ts').renderClients | undefined;

export const doctor = defineOperation({
  name: 'doctor',
  effect: 'read',
  input: z.object({}),
  commands: [{ name: 'doctor', summary: 'Check the store and the agents that are wired to it', examples: ['doctor'] }],
  async run(_, session) {
    const { workgraph, place } = session;
    const { findProblems } = await import('./problems.ts');
    const { probeWatching } = await import('../../store/reading/probe.ts');
    const clients = await import('../../clients/report.ts');
    renderClients = clients.renderClients;
    session.markProblemsTold();
    return {
      root: place.root,
      host: hostName(place),
      records: Object.fromEntries(KINDS.map((kind) => [kind, session.graph.all(kind).length])),
      freshness: await probeWatching(place),
      clients: await clients.reportClients(workgraph),
      problems: await findProblems(workgraph),
    };
  },
  render: ({ root, host, records, freshness, clients, problems }) =>
    [
      `Project ${root}, on host ${host}: ${Object.entries(records)
        .map(([kind, count]) => counted(count, kind))
        .join(', ')}.`,
      `A server here follows the files in ${freshness.mode} mode${freshness.reason ? `: ${freshness.reason}` : ''}.`,
      renderClients?.(clients),
      problems.length > 0 ? `${counted(problems.length, 'problem')}:` : 'No problems.',
      ...problems.map((each) => `! ${oneLine(describeProblem(each))}`),
    ].join('\n'),
  foundProblems: ({ problems }) => problems.length > 0,
});
