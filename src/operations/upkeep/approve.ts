import { z } from 'zod';
import { asText, headed, recordLine, type Summary, summarise, summaryLine } from '../../answers/lines.ts';
import { directPredecessors } from '../../graph/standing.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { isLinked } from '../../model/ids.ts';
import type { Decision } from '../../model/records.ts';
import { refuseIfLinked } from '../../store/links.ts';
import { markSuperseded } from '../../store/write/supersession.ts';
import { getDecision } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { names } from '../schema.ts';
import type { Session } from '../session.ts';

export const approve = defineOperation({
  name: 'approve',
  effect: 'write',
  input: z.object({ ids: names('The proposed decisions; by default each in turn') }),
  commands: [
    {
      name: 'approve',
      summary: 'Read proposed decisions at a terminal, and put them in force',
      positional: ['ids...?'],
      examples: ['approve', 'approve D14'],
    },
  ],
  async run({ ids = [] }, session) {
    const { terminal, graph } = session;
    if (!terminal) {
      throw new StoreError(
        'refused',
        'Approving needs a terminal, and this is none.',
        'A person runs `ctxstore approve` in their own.',
      );
    }
    const proposals =
      ids.length > 0
        ? ids.map((id) => getProposal(session, id))
        : graph.all('decision').filter((each) => isProposed(each) && !isLinked(each.scope));
    const approved: Summary[] = [];
    for (const proposal of proposals) {
      const text = session.workgraph.text(proposal.key);
      if (await terminal.confirm(shown(session, proposal, text), `Approve ${proposal.id}?`)) {
        approved.push(summarise(graph, await sign(session, proposal, text)));
      }
    }
    return { approved, declined: proposals.length - approved.length };
  },
  render: ({ approved, declined }) =>
    approved.map(summaryLine).join('\n') || (declined > 0 ? 'Nothing was approved.' : 'There are no proposals.'),
  foundProblems: ({ approved, declined }) => approved.length === 0 && declined > 0,
});

function isProposed(decision: Decision): boolean {
  return decision.status === 'proposed';
}

function getProposal(session: Session, id: string): Decision {
  const decision = getDecision(session, id);
  refuseIfLinked(session.place, decision.scope);
  if (isProposed(decision)) return decision;
  throw new StoreError(
    'refused',
    `${decision.id} is ${decision.status}, not proposed.`,
    '`ctxstore decision list --status proposed` lists the proposals.',
  );
}

/** The whole file, comments and all, so that nothing is approved unseen. */
function shown({ graph }: Session, proposal: Decision, text: string): string {
  const replaced = directPredecessors(graph, proposal).map((each) => recordLine(graph, each));
  return ['', recordLine(graph, proposal), asText(text).trimEnd(), ...headed('It would replace:', replaced)].join('\n');
}

function sign(session: Session, proposal: Decision, seen: string): Promise<Decision> {
  return session.write(proposal.scope, (writer) => {
    const signed = writer.edit(proposal, (file) => {
      if (file === seen) return setKeys(file, { status: 'active' });
      throw new StoreError(
        'refused',
        `${proposal.id} changed while you were reading it.`,
        'Run approve again to read the new text.',
      );
    });
    markSuperseded(writer, session.graph, signed);
    return signed;
  });
}
