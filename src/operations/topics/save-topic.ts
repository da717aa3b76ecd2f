import { z } from 'zod';
import { counted, oneLine, summarise, summaryLine } from '../../answers/lines.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, qualify, type Scope, topicName } from '../../model/ids.ts';
import type { Decision, Task } from '../../model/records.ts';
import { fromProjectRoot, keyArguments, keysFromArguments } from '../key-arguments.ts';
import { getForWrite, refuseIfBroken, scopeOfTyped } from '../lookup.ts';
import { defineOperation } from '../operation.ts';
import { givenKeys, readTopics } from '../references.ts';
import { revise } from '../revise.ts';
import { flag, names, text } from '../schema.ts';
import type { Session } from '../session.ts';

export const saveTopic = defineOperation({
  name: 'save_topic',
  effect: 'write',
  input: z.object({
    name: z.string().trim().min(1).describe('The topic'),
    title: text('A title, where the name is not enough'),
    body: text("A summary, or a routine's steps"),
    ...keyArguments('topic'),
    members: names('Ids to tag with it'),
    global: flag('Save it in the host-wide store'),
  }),
  tool: {
    toolset: 'core',
    description: 'Save a topic: a bundle of records, a component, or a routine (steps in body).',
    omit: ['title', 'global'],
    describedArguments: ['members'],
  },
  commands: [
    {
      name: 'topic',
      summary: 'Create or change a topic, a component or a routine',
      positional: ['name'],
      examples: ['topic tls --aliases ssl,인증서 --members D5,D80', 'topic release --body - < steps.md'],
    },
  ],
  async run({ name: typed, global, ...given }, session) {
    const { title, body, related, sources, members = [] } = given;
    const scope = global ? 'global' : scopeOfTyped(typed);
    const name = bare(topicName(typed));
    const id = qualify(name, scope);
    // `ctxstore topic list` is a question, and must not make a topic.
    if (session.caller === 'person' && Object.keys(given).length === 0 && !session.graph.hasTopic(name)) {
      const next = 'Give --body or --members to make it. `ctxstore search --kind topic` lists the topics.';
      throw new StoreError('usage', `There is no topic "${name}", and nothing to save in it.`, next);
    }
    const topic = await session.write(scope, (writer) => {
      refuseIfBroken(session, id);
      for (const member of members) getMember(session, member);
      const keys = givenKeys({
        title,
        ...keysFromArguments('topic', given),
        related: readTopics(session, related),
        sources: fromProjectRoot(session, sources, scope),
      });
      const old = session.graph.topicFiles(name).find((each) => each.scope === scope);
      if (old) return revise(session, writer, old, { keys, body });
      // With no title, a routine would go by its first step.
      const named = /^\s*# /.test(body ?? '') ? {} : { title: oneLine(bare(typed)) };
      return writer.createTopic(name, { keys: { ...named, ...keys }, body: body ?? '' });
    });
    for (const each of new Set(members.map(scopeOfTyped))) await tag(session, each, members, name);
    return { record: summarise(session.graph, topic), members: session.graph.members(name).length };
  },
  render: ({ record, members }) => `${summaryLine(record)}\n${counted(members, 'member')}.`,
});

function getMember(session: Session, typed: string): Task | Decision {
  const record = getForWrite(session, typed);
  if (record.kind !== 'topic') return record;
  throw new StoreError('usage', `${record.id} is a topic, and cannot be a member.`, 'Name it in related.');
}

/** Each store has a lock of its own, so each one's members are tagged in turn. */
function tag(session: Session, scope: Scope, members: readonly string[], name: string): Promise<void> {
  return session.write(scope, (writer) => {
    for (const typed of members.filter((each) => scopeOfTyped(each) === scope)) {
      const member = getMember(session, typed);
      if (!member.topics.includes(name))
        writer.edit(member, (file) => setKeys(file, { topics: [...member.topics, name] }));
    }
  });
}
