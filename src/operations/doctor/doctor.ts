import { z } from 'zod';
import { findAlwaysOnOverflow, overflowText } from '../../answers/always-on.ts';
import { counted, headed, oneLine } from '../../answers/lines.ts';
import { describeProblem } from '../../model/problems.ts';
import { KINDS } from '../../model/records.ts';
import { hostName } from '../../store/host.ts';
import type { Workgraph } from '../../store/workgraph.ts';
import { defineOperation } from '../operation.ts';
import { flag } from '../schema.ts';

/** One repair can uncover another, as when a merge conflict hid two records with one id. */
const MAX_REPAIR_ROUNDS = 3;
const FRESHNESS = { watch: 'by file events (watch mode)', sweep: 'by checking the files at each call (sweep mode)' };

export const doctor = defineOperation({
  name: 'doctor',
  effect: 'write',
  heals: false,
  input: z.object({
    fix: flag('Make the repairs that lose nothing; without it, they are only listed'),
    dry_run: flag('With --fix, only list them'),
  }),
  commands: [
    { name: 'doctor', summary: 'Check the store and the agents wired to it', examples: ['doctor', 'doctor --fix'] },
  ],
  async run({ fix, dry_run }, session) {
    const { workgraph, place } = session;
    const { findProblems } = await import('./problems.ts');
    const { probeWatching } = await import('../../store/read/indexer.ts');
    const { planRepairs } = await import('../../store/sync/repairs.ts');
    const { reportClients } = await import('../../clients/report.ts');
    const { contextCost } = await import('../tools/cost.ts');
    const { guardNotes } = await import('../decisions/guard-reports.ts');
    session.store.backUp();
    const repaired = fix && !dry_run ? await repair(workgraph) : [];
    session.markProblemsTold();
    return {
      root: place.root,
      host: hostName(place),
      records: Object.fromEntries(KINDS.map((kind) => [kind, session.graph.all(kind).length])),
      freshness: await probeWatching(place),
      clients: reportClients(workgraph),
      cost: contextCost(session),
      always_on: findAlwaysOnOverflow(workgraph),
      guard_notes: guardNotes(session.graph),
      repaired,
      problems: await findProblems(workgraph),
      repairable: planRepairs(workgraph).map((each) => each.description),
    };
  },
  async render({
    root,
    host,
    records,
    freshness,
    clients,
    cost,
    always_on,
    guard_notes,
    repaired,
    problems,
    repairable,
  }) {
    const { renderClients } = await import('../../clients/report.ts');
    const { costText } = await import('../tools/cost.ts');
    const counts = Object.entries(records).map(([kind, count]) => counted(count, kind));
    const bullet = (text: string): string => `- ${oneLine(text)}`;
    const clientsNeedMending = clients.some(
      ({ notes, hooksHaveRun }) => hooksHaveRun === false || notes.some((note) => note.startsWith('!')),
    );
    return [
      `Project ${root}, on host ${host}: ${counts.join(', ')}.`,
      `A server here sees edits ${FRESHNESS[freshness.mode]}${freshness.reason ? `: ${freshness.reason}` : ''}.`,
      renderClients(clients),
      costText(cost),
      ...(always_on ? [overflowText(always_on)] : []),
      ...guard_notes.map((note) => oneLine(note)),
      ...headed('Repaired:', repaired.map(bullet)),
      ...headed(
        `${counted(problems.length, 'problem')}:`,
        problems.map((each) => `! ${oneLine(describeProblem(each))}`),
      ),
      ...headed('`ctxstore doctor --fix` would:', repairable.map(bullet)),
      ...(problems.length + repairable.length === 0
        ? [clientsNeedMending ? 'No problems in the store.' : 'No problems.']
        : []),
    ].join('\n');
  },
  foundProblems: ({ problems, repairable }) => problems.length + repairable.length > 0,
});

async function repair(workgraph: Workgraph): Promise<string[]> {
  const { planRepairs } = await import('../../store/sync/repairs.ts');
  const done = new Set<string>();
  for (let round = 0; round < MAX_REPAIR_ROUNDS; round++) {
    const repairs = planRepairs(workgraph).filter(({ description }) => !done.has(description));
    if (repairs.length === 0) break;
    for (const { description, apply } of repairs) {
      await apply();
      done.add(description);
    }
  }
  return [...done];
}
