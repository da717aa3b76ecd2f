import type { JSX } from 'preact';
import type { DecisionList, DecisionRow } from '../../shapes.ts';
import { useData } from '../data.ts';
import { Labelled } from '../parts/fields.tsx';
import { Choices, Empty, Frame, Pending } from '../parts/frame.tsx';
import { Icon } from '../parts/icon.tsx';
import { Chain, ItemLine, Notes } from '../parts/items.tsx';
import { go, hrefOf, useRoute } from '../route.ts';
import { formatCount } from '../wording.ts';

const STATUSES = [
  ['active', 'In force'],
  ['proposed', 'Proposed'],
  ['all', 'All'],
] as const;
/** The chain says these. */
const CHAIN_NOTES = /^(?:replaces|superseded by) /;

export function DecisionsView(): JSX.Element {
  const { status = 'active', topic, offset } = useRoute();
  const loaded = useData('decisions', { status: status === 'all' ? undefined : status, topic, offset });
  const { data } = loaded;
  const tools = (
    <>
      <Choices parameter="status" choices={STATUSES} />
      <TopicPicker topics={data?.topics ?? []} />
    </>
  );
  return (
    <Frame title="Decisions" tools={tools} slice={data}>
      {!data && <Pending loaded={loaded} />}
      {data?.total === 0 && <NoDecisions isFiltered={status === 'proposed' || topic !== undefined} />}
      {data?.topics.map((each) => {
        const rows = data.rows.filter((row) => row.topic === each.name);
        return rows.length > 0 && <TopicGroup key={each.name} topic={each} rows={rows} />;
      })}
    </Frame>
  );
}

function NoDecisions({ isFiltered }: { isFiltered: boolean }): JSX.Element {
  if (isFiltered) return <Empty icon="decisions" title="No such decisions" text="Choose All, or another topic." />;
  const text = 'Tell your agent to remember a rule, or bring in the ones you have with `ctxstore import AGENTS.md`.';
  return <Empty icon="decisions" title="No decisions in force" text={text} />;
}

function TopicPicker({ topics }: { topics: DecisionList['topics'] }): JSX.Element {
  const route = useRoute();
  const names = new Set([...topics.map(({ name }) => name), route.topic ?? '']);
  names.delete('');
  return (
    <select
      aria-label="Topic"
      value={route.topic ?? ''}
      onChange={({ currentTarget }) => go({ ...route, topic: currentTarget.value, offset: undefined })}
    >
      <option value="">Every topic</option>
      {[...names].map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function TopicGroup({ topic, rows }: { topic: DecisionList['topics'][number]; rows: DecisionRow[] }): JSX.Element {
  const route = useRoute();
  return (
    <section>
      <h2 class="group">
        <Icon name="topic" />
        {topic.name ? <a href={hrefOf({ ...route, open: topic.ref })}>{topic.name}</a> : 'No topic'}
        <span class="count">{formatCount(topic.count)}</span>
      </h2>
      <ul class="rows">
        {rows.map((row) => (
          <li key={row.ref} class="row">
            <div class="row-head">
              <ItemLine item={row} />
              <Notes notes={row.status === 'proposed' ? ['proposed'] : []} />
              <Notes notes={row.notes?.filter((note) => !CHAIN_NOTES.test(note))} />
              {row.lineage.length > 0 && <Chain lineage={row.lineage} own={row.ref} />}
            </div>
            <Labelled fields={row.triggers} />
          </li>
        ))}
      </ul>
    </section>
  );
}
