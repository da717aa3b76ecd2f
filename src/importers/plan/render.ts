import { formatRecord } from '../../markdown/format-record.ts';
import { readFrontMatter } from '../../markdown/front-matter.ts';
import type { Keys } from '../../model/records.ts';
import type { Draft, Passage } from '../draft.ts';
import { fingerprint } from './provenance.ts';

/** A draft with its references spelt as ids. */
export interface Content {
  readonly keys: Keys;
  readonly body: string;
  readonly title: string;
  readonly fingerprint: string;
}

type FindId = (item: string) => string | undefined;

export function plainText(passage: Passage, findId: FindId = () => undefined): string {
  return passage.map((part) => (typeof part === 'string' ? part : (findId(part.item) ?? part.written))).join('');
}

/** `more` holds keys that come from the command and the store, not from the source. */
export function render(draft: Draft, findId: FindId, more: Keys): Content {
  const title = plainText(draft.title, findId);
  const references = Object.entries(draft.references ?? {}).map(([key, items]) => {
    const ids = items.flatMap((item) => findId(item) ?? []);
    return [key, key === 'from' ? ids[0] : ids];
  });
  const keys: Keys = { title, ...draft.keys, ...Object.fromEntries(references), ...more };
  const body = draft.body
    .map((part) => {
      if (typeof part === 'string') return part;
      const id = findId(part.item);
      if (id === undefined) return part.written;
      if (part.item === draft.item) return part.label ?? id;
      return part.label ? `${part.label} ([[${id}]])` : `[[${id}]]`;
    })
    .join('');
  return { keys, body, title, fingerprint: fingerprint(readFrontMatter(formatRecord(keys, body))) };
}
