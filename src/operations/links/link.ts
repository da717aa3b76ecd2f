import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { counted, idsOf, listed, oneLine } from '../../answers/lines.ts';
import { userHome } from '../../clients/client.ts';
import { followLinks } from '../../fs/disk.ts';
import { inIdOrder } from '../../graph/graph.ts';
import { setKeys } from '../../markdown/set-keys.ts';
import { isLinkName, LINK_NAME_RULE } from '../../model/config.ts';
import { referencesOf } from '../../model/edges.ts';
import { StoreError } from '../../model/errors.ts';
import { fold, scopeOf } from '../../model/ids.ts';
import { STORE_FOLDER } from '../../model/layout.ts';
import { describeProblem } from '../../model/problems.ts';
import { shellWord } from '../../model/shell-word.ts';
import { hostsGivenFor, isSameFolder, type LinkedStore, saveLinkTarget } from '../../store/links.ts';
import { isFolder, isForeignStore, type LinkTarget, noStoreError, storeFolder } from '../../store/place.ts';
import { defineOperation } from '../operation.ts';
import { flag, names, text } from '../schema.ts';
import type { Session } from '../session.ts';

interface ListedLink extends Pick<LinkedStore, 'name' | 'state'>, Partial<Pick<LinkTarget, 'path' | 'hosts'>> {
  readonly decisions: number;
  readonly tasks: number;
}

export const link = defineOperation({
  name: 'link',
  effect: 'write',
  input: z.object({
    name: text('What its ids start with here, as in NAME:D3; without it, the links are listed'),
    path: text("The other project's root on this machine, or its store"),
    host: names("It is this other machine's host-wide store: its decisions apply only to that machine"),
    remove: flag('Remove the link, and leave the store as it is'),
  }),
  commands: [
    {
      name: 'link',
      summary: 'Make another store readable from this one',
      positional: ['name?', 'path?'],
      examples: ['link infra ../infra', 'link vps ~/vps-rules --host vps', 'link infra --remove', 'link'],
    },
  ],
  async run({ name: typed, path, host, remove }, session): Promise<{ links: ListedLink[] }> {
    if (!session.place.hasStore) throw noStoreError(session.place);
    if (typed !== undefined || remove) {
      const name = readLinkName(typed ?? '');
      if (remove) await removeLink(session, name);
      else await addLink(session, name, { path: getStoreAt(session, name, path), hosts: host?.map(fold) });
    }
    return { links: session.workgraph.links.map((each) => describeLink(session, each)) };
  },
  render: ({ links }) => links.map(linkLine).join('\n') || 'No store is linked. `ctxstore link NAME PATH` links one.',
});

export function readLinkName(typed: string): string {
  const name = fold(typed.trim());
  if (!isLinkName(name)) throw new StoreError('usage', `"${oneLine(typed, 60)}" cannot name a link.`, LINK_NAME_RULE);
  return name;
}

/** Without hosts, those that were given before hold: or else a server's guards would apply to every machine. */
export async function addLink(session: Session, name: string, { path, hosts }: LinkTarget): Promise<void> {
  const { links, config } = session.workgraph;
  const twin = links.find((each) => each.name !== name && each.target && isSameFolder(each.target.path, path));
  if (twin) {
    const next = `Use that name, or first run \`ctxstore link ${twin.name} --remove\`.`;
    throw new StoreError('refused', `${path} is linked already, as "${twin.name}".`, next);
  }
  const earlier = links.find((each) => each.name === name)?.target?.hosts;
  const given = hosts?.length ? hosts : (earlier ?? hostsGivenFor(session.place, path));
  if (!config.links.includes(name)) await changeNames(session, (old) => [...new Set([...old, name])]);
  saveLinkTarget(session.place, name, { path, hosts: given.length > 0 ? [...new Set([name, ...given])] : undefined });
  await session.workgraph.refresh();
}

async function removeLink(session: Session, name: string): Promise<void> {
  if (!session.workgraph.config.links.includes(name))
    throw new StoreError('not-found', `No store is linked as "${name}".`, '`ctxstore link` lists the links.');
  const pointing = [...session.graph.records()].filter(
    (record) => record.scope === 'project' && referencesOf(record).some(({ target }) => scopeOf(target) === name),
  );
  const { path = 'PATH', hosts = [] } = session.workgraph.links.find((each) => each.name === name)?.target ?? {};
  const words = [name, path, ...hosts.flatMap((host) => ['--host', host])].map(shellWord);
  await changeNames(session, (old) => old.filter((each) => each !== name));
  if (pointing.length > 0)
    session.warn(
      `References to "${name}" now lead nowhere, in ${listed(idsOf(inIdOrder(pointing)))}. A decision that was moved there no longer applies here. \`ctxstore link ${words.join(' ')}\` undoes this.`,
    );
  saveLinkTarget(session.place, name, undefined);
  await session.workgraph.refresh();
}

function getStoreAt({ place }: Session, name: string, typed: string | undefined): string {
  if (typed === undefined)
    throw new StoreError(
      'usage',
      'The path is missing.',
      `Give the other project's root: \`ctxstore link ${name} PATH\`.`,
    );
  const folder = resolve(
    place.cwd,
    typed.replace(/^~(?=\/|$)/, () => userHome(place)),
  );
  // A synced copy of a store can have any name.
  const isStoreItself =
    basename(folder) === STORE_FOLDER || ['decisions', 'tasks'].some((each) => isFolder(join(folder, each)));
  const store = isStoreItself && !isFolder(join(folder, STORE_FOLDER)) ? folder : join(folder, STORE_FOLDER);
  if (isSameFolder(store, storeFolder(place, 'global'))) return store;
  if (!isFolder(store) || isForeignStore(store)) {
    const next = `Give a folder that holds ${STORE_FOLDER}. Nothing was linked.`;
    throw new StoreError('not-found', `There is no ${isFolder(folder) ? 'store in' : 'folder'} ${folder}.`, next);
  }
  if (isSameFolder(store, storeFolder(place, 'project')))
    throw new StoreError('refused', `${store} is this project's own store.`, "Give another project's root.");
  return basename(store) === STORE_FOLDER ? join(followLinks(join(store, '..')), STORE_FOLDER) : followLinks(store);
}

/** Changes `links` in config.yaml, and no other line. */
function changeNames(session: Session, change: (names: readonly string[]) => string[]): Promise<void> {
  const { workgraph } = session;
  return session.write('project', (writer) => {
    const key = workgraph.files('config').find((file) => scopeOf(file.key) === 'project')?.key;
    const problem = workgraph
      .problems()
      .find((each) => each.key === (key ?? 'config.yaml') && each.severity === 'error' && each.code !== 'missing-link');
    if (problem) throw new StoreError('broken-file', describeProblem(problem), 'Mend it, then link again.');
    writer.writeFile(key ?? 'config.yaml', withLinks(key ? workgraph.text(key) : '', change(workgraph.config.links)));
  });
}

/** The settings are edited as if they were a record's front matter. */
function withLinks(config: string, links: string[]): string {
  const eol = config.includes('\r\n') ? '\r\n' : '\n';
  const [, head = '', settings = '', tail = ''] =
    /^((?:(?:[#%].*)?\r?\n)*---[ \t]*\r?\n)?([\s\S]*?)((?<=\n)(?:---|\.\.\.)\s*)?$/.exec(config) ?? [];
  const fence = `---${eol}`;
  const ended = settings === '' || settings.endsWith('\n') ? settings : settings + eol;
  return head + setKeys(fence + ended + fence, { links }).slice(fence.length, -fence.length) + tail;
}

function describeLink({ graph }: Session, { name, state, target }: LinkedStore): ListedLink {
  const count = (kind: 'decision' | 'task'): number => graph.all(kind).filter(({ scope }) => scope === name).length;
  return { name, state, path: target?.path, hosts: target?.hosts, decisions: count('decision'), tasks: count('task') };
}

function linkLine({ name, state, path, hosts, decisions, tasks }: ListedLink): string {
  if (state === 'host-wide') return `${name}: this machine's host-wide store, whose ids start with global: here.`;
  if (state === 'missing') return oneLine(`${name}: missing${path ? ` (${path})` : ''}.`);
  const limit = hosts ? ` Its decisions apply to the host ${hosts.join(' or ')}.` : '';
  return oneLine(`${name}: ${path}, with ${counted(decisions, 'decision')} and ${counted(tasks, 'task')}.${limit}`);
}
