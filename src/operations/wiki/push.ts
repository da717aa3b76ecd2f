import { WikiRefusal } from '../../exporters/mediawiki/api.ts';
import { checksumOf, type RemotePage } from '../../exporters/mediawiki/remote.ts';
import { titleKey, type WikiPage } from '../../exporters/mediawiki/site.ts';
import { preformatted } from '../../exporters/mediawiki/wikitext.ts';
import { safeName } from '../../exporters/names.ts';
import { findCredential } from '../../markdown/secrets.ts';
import { errorText } from '../dispatch.ts';
import { findOutput, getPages } from '../export/request.ts';
import type { Session } from '../session.ts';
import { connect, type WikiConnection } from './connect.ts';
import type { Pushed, PushInput } from './wiki.ts';

interface Outgoing extends WikiPage {
  readonly credential?: string | undefined;
  /** A category's page is the wiki's own once it exists. */
  readonly isOnlyCreated?: boolean;
  readonly isRecord?: boolean;
}

/** Refusals that concern one page. Any other refusal would happen for every page, so it ends the push. */
const PAGE_REFUSALS =
  /^(?:failure|protected|cascadeprotected|contenttoobig|spam|abusefilter|titleblacklist|invalidtitle)/;
const CONFLICTS = ['editconflict', 'articleexists', 'missingtitle'];

export async function push(input: PushInput, session: Session): Promise<Pushed> {
  const output = findOutput(input, input.ids);
  const wiki = await connect(session, input, input.dry_run ? 'read' : 'write');
  const pages = output ? [outputPage(wiki, output)] : recordPages(wiki, session, input.ids ?? []);
  const existing = await wiki.remote.pagesTitled(pages.map(({ title }) => title));
  const pushed: Pushed = { created: [], updated: [], unchanged: 0, skipped: [] };
  for (const [at, page] of pages.entries()) {
    session.progress(`Pushing ${at + 1} of ${pages.length}`);
    const old = existing.get(titleKey(page.title));
    if (old && (page.isOnlyCreated || old.latest.sha1 === checksumOf(page))) {
      pushed.unchanged++;
      continue;
    }
    const reason =
      findObstacle(wiki, page, old, input) ?? (input.dry_run ? undefined : await send(wiki, session, page, old));
    if (reason) pushed.skipped.push({ title: page.title, reason });
    else pushed[old ? 'updated' : 'created'].push(page.title);
  }
  return pushed;
}

function recordPages({ source, site }: WikiConnection, session: Session, ids: readonly string[]): Outgoing[] {
  const chosen = ids.length > 0 ? getPages(session, source, ids) : source.pages.all;
  const articles = chosen.map((page) => ({ ...site.article(page), isRecord: page.record !== undefined }));
  if (ids.length > 0) return articles;
  return [site.index(), ...articles, ...site.categoryPages().map((page) => ({ ...page, isOnlyCreated: true }))];
}

function outputPage({ site }: WikiConnection, { title, text }: { title: string; text: string }): Outgoing {
  const page = site.page(`${site.root}/Output/${safeName(title)}`, preformatted(text.trimEnd()));
  return { ...page, credential: findCredential(text) };
}

function findObstacle(
  { remote }: WikiConnection,
  page: Outgoing,
  old: RemotePage | undefined,
  input: PushInput,
): string | undefined {
  if (page.credential) return `It seems to hold ${page.credential}, and a wiki keeps every version. Remove that first.`;
  if (!old || input.overwrite || remote.isKnown(old.title, old.latest)) return undefined;
  const next = page.isRecord ? 'Run `ctxstore wiki pull` first, or push it' : 'To replace that edit, push';
  return `${old.latest.user ?? 'Someone'} edited it on the wiki. ${next} with --overwrite.`;
}

/** Gives the reason if the page was not saved. */
async function send(
  { remote }: WikiConnection,
  session: Session,
  page: WikiPage,
  old: RemotePage | undefined,
): Promise<string | undefined> {
  try {
    const isMerged = await remote.save(page, old?.latest);
    if (isMerged)
      session.warn(`The wiki merged ${page.title} with an edit of the same moment. Run \`ctxstore wiki pull\`.`);
    return undefined;
  } catch (error) {
    if (!(error instanceof WikiRefusal)) throw error;
    if (CONFLICTS.includes(error.reason))
      return 'It changed on the wiki just now. Run `ctxstore wiki pull`, then push again.';
    if (PAGE_REFUSALS.test(error.reason)) return errorText(error);
    throw error;
  }
}
