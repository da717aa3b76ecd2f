import { join } from 'node:path';
import { toStoreError } from '../model/errors.ts';
import { scopeOf } from '../model/ids.ts';
import type { Problem } from '../model/problems.ts';
import { estimateTokens } from '../model/tokens.ts';
import { isInside, type Place } from '../store/place.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { type Client, type Level, shownPath } from './client.ts';
import { CLIENTS, clientsInUse, getClient, isOnPath } from './clients.ts';
import { hasRunSinceSetup } from './hook-runs.ts';
import { findBlock } from './instructions/block.ts';
import { exportBlock, findExportSource } from './instructions/exported.ts';
import { type LoadedFile, loadedFiles } from './instructions/loading.ts';
import { PendingFiles } from './pending-files.ts';
import { type Wiring, wiringOf } from './settings/wiring.ts';
import { findSubfolderNote, levelsOf, NOT_ON_PATH, WIRED_TWICE } from './setup.ts';

export interface ClientReport {
  readonly client: string;
  /** The files that register the server, and those that register the hooks. */
  readonly server: readonly string[];
  readonly hooks: readonly string[];
  /** False if hooks are wired, but none has run in this checkout since their file last changed. */
  readonly hooksHaveRun?: boolean | undefined;
  /** Where hooks that are wired may still not run. */
  readonly hookWarnings: readonly string[];
  /** In the order that the client loads them. Tokens are estimates. */
  readonly instructions: readonly { readonly path: string; readonly tokens: number; readonly block: boolean }[];
  /** What is worth knowing, though nothing is wrong with the store. One that starts with `!` needs mending. */
  readonly notes: readonly string[];
}

interface Wired {
  readonly path: string;
  readonly level: Level;
  readonly note: string | undefined;
}

type Attempt = <Result>(read: () => Result) => Result | undefined;

/** One report for each client in use on this machine or in this project. */
export function reportClients(workgraph: Workgraph): ClientReport[] {
  return clientsInUse(workgraph.place).map((client) => reportClient(workgraph, client));
}

export function renderClients(reports: readonly ClientReport[]): string {
  if (reports.length === 0) return 'No agent client was found. `ctxstore setup CLIENT` wires one.';
  return reports.flatMap(reportLines).join('\n');
}

/** Exported blocks that no longer say what the store says. Their keys are paths from the checkout, or from `~`. */
export function findClientProblems(workgraph: Workgraph): Problem[] {
  const pending = new PendingFiles();
  const problems = new Map<string, Problem>();
  for (const client of CLIENTS) {
    try {
      for (const file of loadedFiles(workgraph.place, pending, client)) {
        const problem = findStaleBlock(workgraph, file);
        if (problem) problems.set(pending.targetOf(file.path), problem);
      }
    } catch {
      // The client's own report names the file that cannot be read.
    }
  }
  return [...problems.values()];
}

function reportClient({ place }: Workgraph, client: Client): ClientReport {
  const faults = new Set<string>();
  // A file that cannot be read is left out, and the rest of the report is still made.
  const attempt: Attempt = (read) => {
    try {
      return read();
    } catch (error) {
      faults.add(`! ${toStoreError(error).message}`);
      return undefined;
    }
  };
  const server = findWired(place, client, 'server', attempt);
  const hooks = findWired(place, client, 'hooks', attempt);
  const loading = attempt(() => readInstructions(place, client));
  const wired = [...server, ...hooks];
  const notes = [...faults, ...(loading?.notes ?? []), ...wired.flatMap((each) => each.note ?? [])];
  const isMissing = server.length === 0 || hooks.length === 0;
  if (isMissing && faults.size === 0)
    notes.push(`${setupCommand(client, wired[0]?.level ?? levelsOf(place).at(-1))} wires what is missing.`);
  const hooksHaveRun = hooks[0] && hooks.some(({ level }) => hasRunSinceSetup(place, client, level));
  if (hooks.length > 1) notes.push(`It is ${WIRED_TWICE}`);
  if (wired.length > 0 && !isOnPath(place, 'ctxstore')) notes.push(`! ${NOT_ON_PATH}`);
  return {
    client: client.name,
    server: server.map((each) => each.path),
    hooks: hooks.map((each) => each.path),
    hooksHaveRun,
    hookWarnings: warningsOf(place, client, hooks, hooksHaveRun),
    instructions: loading?.instructions ?? [],
    notes,
  };
}

/** Wiring a copy again shows what is incomplete: an event that was dropped, or the plugin of an older version. */
function findWired(place: Place, client: Client, name: keyof Wiring, attempt: Attempt): Wired[] {
  const wired: Wired[] = [];
  for (const level of levelsOf(place)) {
    attempt(() => {
      const pending = new PendingFiles();
      const setting = wiringOf(place, pending, client, level)[name];
      if (!setting.isWired()) return;
      setting.wire();
      const path = shownPath(place, setting.path);
      const [changed] = pending.changed();
      const note =
        changed &&
        `! ${shownPath(place, changed.path)} is incomplete or out of date. ${setupCommand(client, level)} mends it.`;
      wired.push({ path, level, note });
    });
  }
  return wired;
}

function warningsOf(place: Place, client: Client, [first, other]: readonly Wired[], haveRun = false): string[] {
  if (!first) return [];
  const notRun = `Its hooks have not run here since setup, so its guards may be off. Next: ${client.stepsAfterSetup[first.level]}`;
  const subfolder = other ? undefined : findSubfolderNote(place, client, first.level);
  return [...(haveRun ? [] : [notRun]), ...(subfolder ? [subfolder] : [])];
}

function setupCommand(client: Client, level: Level | undefined): string {
  return `\`ctxstore setup ${client.name}${level === 'user' ? ' --user' : ''}\``;
}

function readInstructions(place: Place, client: Client): Pick<ClientReport, 'instructions' | 'notes'> {
  const pending = new PendingFiles();
  const files = loadedFiles(place, pending, client);
  const instructions = files.map(({ path, text }) => ({
    path: shownPath(place, path),
    tokens: estimateTokens(text),
    block: findBlock(text, path) !== undefined,
  }));
  return { instructions, notes: loadingNotes(place, pending, client, files) };
}

function loadingNotes(place: Place, pending: PendingFiles, client: Client, files: readonly LoadedFile[]): string[] {
  const loaded = new Set(files.map((file) => pending.targetOf(file.path)));
  const agents = join(place.checkout, 'AGENTS.md');
  const bytes = files.reduce((sum, file) => sum + (file.level === 'project' ? Buffer.byteLength(file.text) : 0), 0);
  const notes =
    pending.read(agents)?.trim() && !loaded.has(pending.targetOf(agents)) ? ['It does not load AGENTS.md.'] : [];
  const { limit } = client.instructions;
  if (limit && bytes > limit.bytes) {
    notes.push(`It drops the last ${bytes - limit.bytes} bytes of these, unless ${limit.setting} is raised.`);
  }
  return notes;
}

function findStaleBlock(workgraph: Workgraph, { path, level, text }: LoadedFile): Problem | undefined {
  const { graph, place } = workgraph;
  const block = findBlock(text, path);
  const source = block && findExportSource(block);
  // A block above the project, or one in the user's files with a project's task, may come from another store.
  const isOurs = level === 'user' ? !source?.task || scopeOf(source.task) === 'global' : isInside(place.checkout, path);
  if (!source || !isOurs) return undefined;
  const record = source.task === undefined ? undefined : graph.find(source.task);
  const task = record?.kind === 'task' ? record : undefined;
  if (block.content === exportBlock(workgraph, level, task).content) return undefined;
  const flags = `${level === 'user' ? ' --user' : ''}${task ? ` --task ${task.id}` : ''}`;
  return {
    key: shownPath(place, path),
    line: text.slice(0, block.start).split('\n').length,
    severity: 'warning',
    code: 'stale-block',
    message: `its ctxstore block is out of date. Run \`ctxstore export agents${flags}\`.`,
  };
}

function reportLines({ client, server, hooks, hookWarnings, instructions, notes }: ClientReport): string[] {
  const where = (paths: readonly string[]): string => (paths.length > 0 ? paths.join(', ') : 'not wired');
  const total = instructions.reduce((sum, file) => sum + file.tokens, 0);
  return [
    getClient(client).label,
    `  Server: ${where(server)}`,
    `  Hooks: ${where(hooks)}`,
    ...hookWarnings.map((warning) => `    ${warning}`),
    `  Instructions: ${instructions.length > 0 ? `about ${total} tokens in every request` : 'none'}`,
    ...instructions.map(
      ({ path, tokens, block }, index) =>
        `    ${index + 1}. ${path}: about ${tokens} tokens${block ? ', with the ctxstore block' : ''}`,
    ),
    ...notes.map((note) => `  ${note}`),
  ];
}
