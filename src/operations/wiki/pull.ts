// Anyone may edit a wiki. So a pull never changes a decision that binds, nor the commands that `verify` runs.
import { listed, oneLine, summarise } from '../../answers/lines.ts';
import { bodyOfPage } from '../../exporters/contents.ts';
import { editOfPage } from '../../exporters/mediawiki/read-back.ts';
import type { RemotePage } from '../../exporters/mediawiki/remote.ts';
import { titleKey } from '../../exporters/mediawiki/site.ts';
import { toMarkdown, type WikitextContext } from '../../exporters/mediawiki/to-markdown.ts';
import type { RecordEdit } from '../../exporters/merge.ts';
import type { Page } from '../../exporters/pages.ts';
import { isInForce, standingOf } from '../../graph/standing.ts';
import { formatRecord } from '../../markdown/format-record.ts';
import { bodyOf } from '../../markdown/parse-record.ts';
import { StoreError } from '../../model/errors.ts';
import { bare, type Scope } from '../../model/ids.ts';
import { keyNamesOf, valuesOf } from '../../model/keys.ts';
import type { Decision, Keys, WorkRecord } from '../../model/records.ts';
import { parseDraft } from '../../store/write/record-files.ts';
import { errorText } from '../dispatch.ts';
import { editedText, readOnlyIn, refuseEarlyClosing, saveEdited } from '../export/apply-edit.ts';
import { findTopicName } from '../lookup.ts';
import type { Session } from '../session.ts';
import { connect, type WikiConnection } from './connect.ts';
import type { Pulled, PullInput } from './wiki.ts';

interface PullRun extends WikiConnection {
  readonly session: Session;
  readonly isDryRun: boolean;
  readonly pages: ReadonlyMap<string, Page>;
}

const MAX_QUOTED_CHARACTERS = 40;
const CATEGORY_LINE = /^\[\[(?:Category|분류):([^[\]|\n]+)\]\]$\n?/gim;

export async function pull(input: PullInput, session: Session): Promise<Pulled> {
  const wiki = await connect(session, input, 'read');
  const pages = new Map(wiki.source.pages.all.map((page) => [titleKey(wiki.site.titleOf(page)), page]));
  const run = { ...wiki, session, pages, isDryRun: input.dry_run ?? false };
  const edited = (await wiki.remote.pagesUnder(wiki.site.root)).filter(
    ({ title, latest }) => !wiki.remote.isKnown(title, latest),
  );
  const pulled: Pulled = { records: [], skipped: [] };
  for (const [at, remote] of edited.entries()) {
    session.progress(`Pulling ${at + 1} of ${edited.length}`);
    try {
      const record = await pullPage(run, remote);
      if (record) pulled.records.push({ ...summarise(session.graph, record), page: remote.title });
    } catch (error) {
      if (!(error instanceof StoreError) || error.code === 'io') throw error;
      pulled.skipped.push({ title: remote.title, reason: errorText(error) });
    }
  }
  return pulled;
}

/** Gives the record that it wrote, if the edit changed anything. */
async function pullPage(run: PullRun, { title, latest }: RemotePage): Promise<WorkRecord | undefined> {
  const { remote, session, isDryRun } = run;
  const page = run.pages.get(titleKey(title));
  const known = await remote.findBase(title);
  const proposals = page?.record?.kind === 'decision' ? proposalsFrom(session, title, page.record) : [];
  // An edit that became a proposal is not in the record. The next proposal must hold it too, and takes its place.
  const isProposed = proposals.some(({ revision }) => revision === known?.revid);
  const base = (isProposed && (await remote.findBase(title, known?.revid))) || known;
  const earlier = proposals.filter(({ revision }) => base && revision > base.revid).map(({ id }) => id);
  const theirs = await remote.textOf(latest);
  const kept: string[] = [];
  const context: WikitextContext = {
    findId: (linked) => run.pages.get(titleKey(linked))?.id,
    onKept: (wikitext) => kept.push(oneLine(wikitext, MAX_QUOTED_CHARACTERS)),
  };
  const origin = `${originStart(title)}${latest.revid} by ${latest.user ?? 'a hidden user'} -->`;
  let written: WorkRecord | undefined;
  if (page?.record && base) {
    const { record } = page;
    const versions = { record, body: bodyOfPage(run.source, page), ours: run.site.article(page), theirs };
    written = await takeEdit(run, record, editOfPage({ ...versions, base: await remote.textOf(base) }, context), {
      origin,
      earlier,
    });
  } else if (page || base) {
    throw cannotPull(page);
  } else {
    const topics: string[] = [];
    const text = theirs.replace(CATEGORY_LINE, (line, name: string) => {
      const topic = findTopicName(session, name.trim());
      return topic && topics.push(topic) ? '' : line;
    });
    const body = toMarkdown(text.trimEnd().split('\n'), [], context).join('\n');
    const keys = { title: title.slice(title.indexOf('/') + 1), topics };
    written = await propose(run, 'project', keys, `${body}\n\n${origin}`);
  }
  if (kept.length > 0) session.warn(`${title}: markdown has no form for ${listed(kept)}. It is kept as wikitext.`);
  if (!isDryRun) remote.markKnown(title, latest.revid, page ? undefined : written?.uid);
  return written;
}

function originStart(title: string): string {
  return `<!-- From the wiki page ${title}, revision `;
}

/** The other decisions that edits of this page became, unless they were rejected. */
function proposalsFrom(
  { graph, workgraph }: Session,
  title: string,
  own: Decision,
): { id: string; revision: number }[] {
  return graph.sources(own, 'supersedes').flatMap((record) => {
    const revision = Number.parseInt(workgraph.body(record).split(originStart(title)).slice(1).at(-1) ?? '', 10);
    const isLive = record.kind === 'decision' && record.status !== 'rejected';
    return isLive && revision ? { id: bare(record.id), revision } : [];
  });
}

async function takeEdit(
  run: PullRun,
  record: WorkRecord,
  edit: RecordEdit,
  { origin, earlier }: { origin: string; earlier: readonly string[] },
): Promise<WorkRecord | undefined> {
  const { session } = run;
  const forPeople = record.kind === 'decision' ? ['status'] : ['done_when', 'reviewers'];
  const unsafe = Object.keys(edit.properties).filter(
    (name) => forPeople.includes(name) || !keyNamesOf(record.kind).includes(name),
  );
  const leftOut = [...new Set([...readOnlyIn(record, edit), ...unsafe])];
  if (leftOut.length > 0) {
    const changes = leftOut.map((name) => `${name}: ${[edit.properties[name] ?? 'none'].flat().join(', ')}`);
    session.warn(`A wiki cannot set these in ${record.id}, so they were left out: ${changes.join('; ')}`);
  }
  const file = session.workgraph.text(record.key);
  const text = editedText(file, record, edit, leftOut);
  if (text === file) return undefined;
  refuseEarlyClosing(session, record, text);
  const changed = parseDraft(record.key, text);
  if (record.kind !== 'decision' || record.status === 'proposed') {
    return run.isDryRun ? changed : saveEdited(session, record, text);
  }
  const keys = Object.fromEntries(
    valuesOf(changed).flatMap(([{ name, help }, value]) => (help ? [[name, value]] : [])),
  );
  const replaced =
    earlier.length > 0 || isInForce(standingOf(session.graph, record)) ? [bare(record.id), ...earlier] : [];
  const added = (changed as Decision).supersedes.filter((id) => !record.supersedes.includes(id));
  const body = `${bodyOf(text).trimEnd()}\n\n${origin}`;
  return propose(run, record.scope, { title: changed.title, ...keys, supersedes: [...replaced, ...added] }, body);
}

async function propose(
  { session, isDryRun }: PullRun,
  scope: Scope,
  { title, ...rest }: Keys,
  body: string,
): Promise<WorkRecord> {
  const draft = { keys: { title, status: 'proposed', ...rest }, body };
  if (!isDryRun) return session.write(scope, (writer) => writer.createDecision(draft));
  const [id] = session.workgraph.issuedIds().next('D', scope);
  return parseDraft(`decisions/${id}.md`, formatRecord(draft.keys, body));
}

function cannotPull(page: Page | undefined): StoreError {
  if (page?.record) {
    const next = `Copy what you need from it by hand, then run \`ctxstore wiki push ${page.id} --overwrite\`.`;
    return new StoreError('refused', `It has the title of ${page.id}, but was not made from it.`, next);
  }
  const next = page
    ? `Describe it with \`ctxstore topic ${page.id}\`, then pull again.`
    : 'Copy the edit by hand, then undo it on the wiki or delete the page.';
  return new StoreError('refused', 'It was edited, but has no record to take the edit.', next);
}
