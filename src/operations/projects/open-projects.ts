import { problemTexts } from '../../answers/briefing.ts';
import { listed, oneLine, type Summary, summarise } from '../../answers/lines.ts';
import { followLinks } from '../../fs/disk.ts';
import { StoreError, toStoreError } from '../../model/errors.ts';
import { fold, normaliseId, qualify, type Scope, scopeOf } from '../../model/ids.ts';
import type { WorkRecord } from '../../model/records.ts';
import { storeFolder } from '../../store/place.ts';
import { OpenStore } from '../open-store.ts';
import { Session } from '../session.ts';
import { knownProjects, readChoices } from './known-projects.ts';

const ID_IN_NOTE = /(?<![\w:.-])(?:[^\s:/.]+:)?[TD]\d+(?:\.[A-Z0-9]+)*/g;

export interface ProjectName {
  readonly name: string;
  readonly root: string;
}

export interface OpenProject extends ProjectName {
  readonly session: Session;
}

/**
 * Opens every project that this machine has opened, each with its own config, links and cache, and only to read it.
 * One that cannot be opened costs only itself.
 */
export async function withProjects<T>(session: Session, work: (projects: OpenProjects) => T): Promise<T> {
  refuseUnlessAllowed(session);
  const { place, caller } = session;
  const open: OpenProject[] = [];
  const stores: OpenStore[] = [];
  try {
    for (const { name, root, isGone } of knownProjects(place)) {
      if (place.hasStore && root === place.root) open.push({ name, root, session });
      else if (isGone)
        session.warn(
          `The store of ${root} is gone, so it is left out. \`ctxstore projects --hide ${name}\` accepts that.`,
        );
      else {
        const store = new OpenStore({ root, cwd: place.cwd, env: place.env });
        stores.push(store);
        try {
          await store.refresh();
          open.push({ name, root, session: new Session(store, { caller, readOnly: true }) });
          for (const text of problemTexts(errorsOf(store))) session.warn(`In ${name}: ${text}`);
        } catch (error) {
          session.warn(`${root} could not be read, so it is left out. ${toStoreError(error).message}`);
        }
      }
    }
    if (open.length === 0)
      throw new StoreError(
        'no-store',
        'This machine has opened no project yet.',
        'Run `ctxstore status` once in each.',
      );
    return work(new OpenProjects(session, open));
  } finally {
    for (const store of stores) await store.close();
  }
}

/** Those of its own files. The host-wide store's would be told once for each project. */
function errorsOf({ workgraph }: OpenStore): ReturnType<typeof workgraph.problems> {
  return workgraph.problems().filter(({ key, severity }) => severity === 'error' && scopeOf(key) !== 'global');
}

function refuseUnlessAllowed({ isRemote, caller, place }: Session): void {
  if (isRemote) throw new StoreError('refused', 'Other projects are never read over HTTP.', 'Leave out `all`.');
  if (caller === 'person' || readChoices(place).allowAgents) return;
  const next = 'Leave out `all`, or ask the user to run `ctxstore projects --agents allow`.';
  throw new StoreError('refused', 'The user has not allowed agents to read other projects.', next);
}

/** Several projects at once. Each store has one name among them, whatever each project's links call it. */
export class OpenProjects {
  readonly all: readonly OpenProject[];
  /** By the real path of the store's folder. */
  readonly #scopes = new Map<string, Scope>();
  readonly #scopesIn = new Map<OpenProject, Map<Scope, Scope>>();

  constructor(asker: Session, all: readonly OpenProject[]) {
    this.all = all;
    const folderOf = ({ place }: Session, scope: Scope): string => followLinks(storeFolder(place, scope));
    this.#scopes.set(folderOf(asker, 'global'), 'global');
    for (const { name, session } of all)
      this.#scopes.set(folderOf(session, 'project'), session === asker ? 'project' : name);
    for (const project of all) {
      const scopes = ['project', 'global', ...project.session.place.links.keys()].map((scope): [Scope, Scope] => {
        const folder = folderOf(project.session, scope);
        const isTaken = [...this.#scopes.values()].includes(scope);
        if (!this.#scopes.has(folder)) this.#scopes.set(folder, isTaken ? `${project.name}-${scope}` : scope);
        return [scope, this.#scopes.get(folder) as Scope];
      });
      this.#scopesIn.set(project, new Map(scopes));
    }
  }

  names(): ProjectName[] {
    return this.all.map(({ name, root }) => ({ name, root }));
  }

  /** Asks each project. One that lacks what the question names has no answer, and if all do, that is the error. */
  ask<T>(question: (project: OpenProject) => T, among = this.all): T[] {
    const misses: StoreError[] = [];
    const answers = among.flatMap((project) => {
      try {
        return [question(project)];
      } catch (error) {
        if (!(error instanceof StoreError) || error.code !== 'not-found') throw error;
        misses.push(error);
        return [];
      }
    });
    if (answers.length === 0 && misses[0]) throw misses[0];
    return answers;
  }

  /** An id of this project, as the asker is shown it. */
  idFor(project: OpenProject, id: string): string {
    const { scope, name } = split(id, this.#scopesIn.get(project)?.keys() ?? []);
    return qualify(name, this.#scopesIn.get(project)?.get(scope) ?? scope);
  }

  /** The other way: the id in each project that can read that record, its own project first. */
  holders(typed: string): { project: OpenProject; id: string }[] {
    const { scope, name } = split(normaliseId(typed), [...this.#scopes.values(), ...this.all.map((each) => each.name)]);
    const holders = this.all.flatMap((project) => {
      const own =
        project.name === scope
          ? 'project'
          : [...(this.#scopesIn.get(project) ?? [])].find(([, shown]) => shown === scope)?.[0];
      return own === undefined ? [] : { project, id: qualify(name, own), isOwner: own === 'project' };
    });
    return holders.sort((a, b) => Number(b.isOwner) - Number(a.isOwner));
  }

  locate(typed: string): { project: OpenProject; id: string } {
    const [holder] = this.holders(typed);
    if (holder) return holder;
    const next = `Start ${typed.replace(/^.*:/, '')} with its project's name: ${listed(this.all.map(({ name }) => name))}.`;
    throw new StoreError('not-found', `There is no project here for ${typed} to belong to.`, next);
  }

  /** Whether a record that this project reads through a link is in another of the open projects. */
  isBorrowed(project: OpenProject, { scope }: WorkRecord): boolean {
    const shown = this.#scopesIn.get(project)?.get(scope);
    return scope !== 'project' && (shown === 'project' || this.all.some(({ name }) => name === shown));
  }

  renamed<S extends Summary>(project: OpenProject, summary: S): S {
    const notes = summary.notes?.map((note) => note.replace(ID_IN_NOTE, (id) => this.idFor(project, id)));
    return { ...summary, id: this.idFor(project, summary.id), ...(notes && { notes }) };
  }

  summarise(project: OpenProject, record: WorkRecord): Summary {
    return this.renamed(project, summarise(project.session.graph, record, project.session.hosts()));
  }

  /** Several projects read the host-wide store and a linked one. The first sight of each file is kept. */
  distinct<Item extends { project: OpenProject; record: WorkRecord }>(items: readonly Item[]): Item[] {
    const seen = new Set<string>();
    return items.filter(({ project, record }) => {
      const key = this.idFor(project, record.key);
      return !seen.has(key) && seen.add(key);
    });
  }
}

/** Unlike `scopeOf`, it knows the names in play, and so can also split `blog:tls`. */
function split(id: string, scopes: Iterable<Scope>): { scope: Scope; name: string } {
  const scope = [...scopes].find((each) => fold(id).startsWith(`${each}:`));
  return scope === undefined ? { scope: 'project', name: id } : { scope, name: id.slice(scope.length + 1) };
}

/** Says where the names in an answer's ids lead. */
export function projectsLine(projects: readonly ProjectName[] | undefined): string[] {
  return projects ? [oneLine(`Projects: ${projects.map(({ name, root }) => `${name} (${root})`).join(', ')}`)] : [];
}
