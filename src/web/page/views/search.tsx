import type { JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import { useData } from '../data.ts';
import { enterRecord } from '../keyboard.ts';
import { Empty, Frame, Pending } from '../parts/frame.tsx';
import { ItemList } from '../parts/items.tsx';
import { useRoute } from '../route.ts';
import { plural } from '../wording.ts';

export function SearchView(): JSX.Element {
  const { words, offset, pick } = useRoute();
  const loaded = useData('search', { words, offset });
  const { data } = loaded;
  useEffect(() => {
    if (pick && loaded.isCurrent) enterRecord(data?.rows[0]?.ref, 'replace');
  }, [pick, loaded.isCurrent, data]);
  const found = words && data && data.total <= data.size && <span class="aside">{plural(data.total, 'record')}</span>;
  return (
    <Frame title="Search" tools={found} slice={data}>
      {!data && <Pending loaded={loaded} />}
      {data?.total === 0 && (
        <Empty
          icon="search"
          title={words ? 'Nothing found' : 'Search every record'}
          text="Try words in Korean or English, or an id such as `D12`. Closed tasks and replaced decisions are searched too."
        />
      )}
      {data && <ItemList items={data.rows} hasNotes />}
    </Frame>
  );
}
