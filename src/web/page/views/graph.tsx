import type { JSX } from 'preact';
import { useContext, useEffect, useRef, useState } from 'preact/hooks';
import type { Neighbourhood } from '../../shapes.ts';
import { useData } from '../data.ts';
import type { Drawing } from '../drawing.ts';
import { Choices, Empty, Frame, Pending } from '../parts/frame.tsx';
import { ItemLine, RecordLink } from '../parts/items.tsx';
import { go, readRoute, useRoute } from '../route.ts';
import { CurrentTheme } from '../theme.ts';
import { plural } from '../wording.ts';

const STEPS = [
  ['1', '1 step'],
  ['2', '2 steps'],
  ['3', '3 steps'],
] as const;

export function GraphView(): JSX.Element {
  const { around } = useRoute();
  const working = useData('overview').data?.hosts.find(({ task }) => task?.kind)?.task;
  const centre = around ?? working?.ref;
  if (centre) return <GraphAround centre={centre} />;
  return (
    <Frame title="Graph">
      <Empty icon="graph" title="Choose a record" text="Open a task, a decision or a topic, then press `g` or Graph." />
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
  const [hasFailed, setFailed] = useState(false);
  useEffect(() => {
    const handlers = {
      onOpen: (ref: string) => go({ ...readRoute(), open: ref }),
      onCentre: (ref: string) => go({ ...readRoute(), around: ref }),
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
        <span>Click to open, double-click to centre</span>
      </figcaption>
    </figure>
  );
}
