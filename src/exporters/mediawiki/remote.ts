// The store's pages as they stand on one wiki, and which of their revisions the store already holds.
import { createHash } from 'node:crypto';
import { z } from 'zod';
import { writeAtomically } from '../../fs/atomic.ts';
import { findBytes } from '../../fs/disk.ts';
import { StoreError } from '../../model/errors.ts';
import type { Revision, WikiApi } from './api.ts';
import { DUMP_COMMENT } from './dump.ts';
import { titleKey, type WikiPage } from './site.ts';

export interface RemotePage {
  readonly title: string;
  readonly latest: Revision;
}

const REVISION_FIELDS = { prop: 'revisions', rvprop: 'ids|user|comment|sha1' };
const TITLES_A_REQUEST = 50;
const CHECKSUM_CHARACTERS = 12;

const savedState = z.record(z.string(), z.object({ revision: z.number(), uid: z.string().optional() }));

export class RemoteWiki {
  readonly #api: WikiApi;
  readonly #statePath: string;
  /** By title: the last revision that was pushed or pulled here, and the record that a pull made of the page. */
  readonly #state: z.output<typeof savedState>;

  constructor(api: WikiApi, statePath: string) {
    this.#api = api;
    this.#statePath = statePath;
    try {
      this.#state = savedState.parse(JSON.parse(String(findBytes(statePath) ?? '{}')));
    } catch {
      throw new StoreError(
        'broken-file',
        `${statePath} is damaged.`,
        'Delete it. The last edits on the wiki may then be pulled again.',
      );
    }
  }

  /** By a record's uid, the title of the page that it was made from. */
  givenTitles(): Map<string | undefined, string> {
    return new Map(Object.entries(this.#state).flatMap(([title, { uid }]) => (uid ? [[uid, title]] : [])));
  }

  async pagesUnder(root: string): Promise<RemotePage[]> {
    const listing = { generator: 'allpages', gapprefix: `${root}/`, gapfilterredir: 'nonredirects', gaplimit: 'max' };
    return [...(await this.#latest(listing)).values()];
  }

  /** Those that exist, by `titleKey`. */
  async pagesTitled(titles: readonly string[]): Promise<Map<string, RemotePage>> {
    const found: [string, RemotePage][] = [];
    for (let at = 0; at < titles.length; at += TITLES_A_REQUEST) {
      found.push(...(await this.#latest({ titles: titles.slice(at, at + TITLES_A_REQUEST).join('|') })));
    }
    return new Map(found);
  }

  /**
   * Whether the store has all that this revision says. A push signs its text with a checksum in the summary, so any host
   * knows it. The checksum fails where the wiki merged the push with a person's edit, which then still has to be pulled.
   */
  isKnown(title: string, revision: Revision): boolean {
    return revision.revid === this.#state[titleKey(title)]?.revision || isPushed(revision);
  }

  /** The newest known revision, from which later edits are measured. With `before`, the newest that is older. */
  async findBase(title: string, before = Number.POSITIVE_INFINITY): Promise<Revision | undefined> {
    for await (const { revisions = [] } of this.#api.query({ ...REVISION_FIELDS, titles: title, rvlimit: 'max' })) {
      const known = revisions.find((revision) => revision.revid < before && this.isKnown(title, revision));
      if (known) return known;
    }
    return undefined;
  }

  async textOf({ revid }: Revision): Promise<string> {
    for await (const { revisions } of this.#api.query({
      prop: 'revisions',
      revids: revid,
      rvprop: 'content',
      rvslots: 'main',
    })) {
      const text = revisions?.[0]?.slots?.main?.content;
      if (text !== undefined) return text;
    }
    throw new StoreError('refused', `The wiki hides the text of revision ${revid}.`, 'Copy the edit by hand.');
  }

  /** True if the wiki merged it with an edit that was saved after `over`. */
  async save(page: WikiPage, over: Revision | undefined): Promise<boolean> {
    const summary = summaryFor(checksumOf(page));
    const { oldrevid = 0, newrevid } = await this.#api.edit({
      title: page.title,
      text: page.text,
      summary,
      baserevid: over?.revid,
    });
    if (newrevid === undefined) return false;
    const isMerged = oldrevid !== (over?.revid ?? 0);
    if (!isMerged) this.markKnown(page.title, newrevid);
    return isMerged;
  }

  markKnown(title: string, revision: number, uid = this.#state[titleKey(title)]?.uid): void {
    this.#state[titleKey(title)] = { revision, uid };
    writeAtomically(this.#statePath, JSON.stringify(this.#state));
  }

  async #latest(selection: Record<string, string>): Promise<Map<string, RemotePage>> {
    const pages = new Map<string, RemotePage>();
    for await (const { title, revisions: [latest] = [] } of this.#api.query({ ...REVISION_FIELDS, ...selection })) {
      if (latest) pages.set(titleKey(title), { title, latest });
    }
    return pages;
  }
}

/** As the wiki computes it: it saves text composed, and without white space at its end. */
export function checksumOf({ text }: WikiPage): string {
  return createHash('sha1').update(text.normalize('NFC').trimEnd()).digest('hex');
}

function isPushed({ comment, sha1 = '' }: Revision): boolean {
  return comment === summaryFor(sha1) || comment === DUMP_COMMENT;
}

function summaryFor(checksum: string): string {
  return `Pushed by ctxstore (${checksum.slice(0, CHECKSUM_CHARACTERS)})`;
}
