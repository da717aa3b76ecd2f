import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { Neighbourhood } from '../../shapes.ts';
import { useData } from '../data.ts';
import type { Drawing } from '../drawing.ts';
import { Choices, Empty, Frame, Pending } from '../parts/frame.tsx';
import { Icon } from '../parts/icon.tsx';
import { ItemLine, RecordLink } from '../parts/items.tsx';
import { go, hrefOf, readRoute, useRoute } from '../route.ts';
import { CurrentTheme } from '../theme.ts';
import { formatCount, plural } from '../wording.ts';

const STEPS = [
  ['1', '1 step'],
  ['2', '2 steps'],
  ['3', '3 steps'],
] as const;

export function GraphView(): JSX.Element {
  const { around } = useRoute();
  const working = useData('overview').data?.hosts.find(({ task }) => task?.kind)?.task;
  const centre = around ?? working?.ref;
  return centre ? <GraphAround centre={centre} /> : <TopicPicker />;
}

function TopicPicker(): JSX.Element {
  const topics = useData('topics').data?.rows ?? [];
  const text = `${topics.length > 0 ? 'Pick a topic. Or open' : 'Open'} any record, then press \`g\` or Graph.`;
  return (
    <Frame title="Graph">
      <Empty icon="graph" title="Choose a record" text={text} />
      <nav class="topic-picker" aria-label="Topics">
        {topics.map(({ ref, name, count }) => (
          <a key={ref} href={hrefOf({ view: 'graph', around: ref })} data-row={ref}>
            {name} <span class="aside">{formatCount(count)}</span>
          </a>
        ))}
      </nav>
    </Frame>
  );
}

function GraphAround({ centre }: { centre: string }): JSX.Element {
  const loaded = useData('graph', { ref: centre, steps: useRoute().steps });
  const { data } = loaded;
  const own = data?.nodes[0];
  const title = <>Graph around {own ? <RecordLink item={own} /> : centre}</>;
  return (
    <Frame title={title} tools={<Choices parameter="steps" choices={STEPS} />}>
      {data ? <Figure neighbourhood={data} /> : <Pending loaded={loaded} />}
    </Frame>
  );
}

function Figure({ neighbourhood }: { neighbourhood: Neighbourhood }): JSX.Element {
  const { nodes, isCapped } = neighbourhood;
  const { open } = useRoute();
  const theme = useContext(CurrentTheme);
  const canvas = useRef<HTMLDivElement>(null);
  const [drawing, setDrawing] = useState<Drawing>();
  const [zoom, setZoom] = useState(1);
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => {
    const handlers = {
      onOpen: (ref: string) => go({ ...readRoute(), open: ref }),
      onCentre: (ref: string) => go({ ...readRoute(), around: ref }),
      onZoom: setZoom,
    };
    import('../drawing.ts').then(
      ({ Drawing }) => canvas.current && setDrawing(new Drawing(canvas.current, handlers)),
      () => setFailed(true),
    );
  }, []);
  useEffect(() => () => drawing?.destroy(), [drawing]);
  useEffect(() => drawing?.paint(), [drawing, theme]);
  useEffect(() => drawing?.show(neighbourhood, open), [drawing, neighbourhood, open]);
  if (hasFailed) return <Empty icon="warning" title="The graph could not be loaded." text="Reload the page." />;
  return (
    <figure class="graph">
      <div class="canvas" ref={canvas} aria-hidden />
      <div class="zoom">
        <button type="button" class="button" onClick={() => drawing?.zoom(-1)}>
          <Icon name="minus" label="Zoom out" />
        </button>
        <output aria-label="Zoom">{Math.round(zoom * 100)}%</output>
        <button type="button" class="button" onClick={() => drawing?.zoom(1)}>
          <Icon name="plus" label="Zoom in" />
        </button>
        <button type="button" class="button" onClick={() => drawing?.fit()}>
          Fit
        </button>
      </div>
      <ul class="graph-list" aria-label="Records in the graph">
        {nodes.map((node) => (
          <li key={node.ref} class="row">
            <ItemLine item={node} />
          </li>
        ))}
      </ul>
      <figcaption>
        <span class={isCapped ? 'note urgent' : undefined}>
          {isCapped ? `Only the nearest ${nodes.length} records are drawn` : plural(nodes.length, 'record')}
        </span>
        <span>● task &ensp;◆ decision &ensp;■ topic</span>
        <span>Drag to move, click to open, double-click to centre</span>
      </figcaption>
    </figure>
  );
}
