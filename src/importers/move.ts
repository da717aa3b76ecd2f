// `import --move`: takes the lines that are now sure to arrive out of the instruction files, and puts them back.
import { readFileSync, realpathSync, rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { replaceIf, writeAtomically } from '../fs/atomic.ts';
import { findBytes } from '../fs/disk.ts';
import { hashBytes } from '../fs/hash.ts';
import { isInForce, standingOf } from '../graph/standing.ts';
import { decode, encode } from '../markdown/encoding.ts';
import { qualify, type Scope } from '../model/ids.ts';
import type { Decision } from '../model/records.ts';
import { estimateTokens } from '../model/tokens.ts';
import { isInside, type Place } from '../store/place.ts';
import { stateFolder } from '../store/state-folder.ts';
import type { Workgraph } from '../store/workgraph.ts';
import { comparableText, type Draft, type SourceLines } from './draft.ts';
import { INSTRUCTION_FILE } from './formats/instructions.ts';
import type { ImportPlan } from './plan/plan.ts';
import { OWN_BLOCK } from './source.ts';

const WAITS = 'waits for `ctxstore approve`';

/** The change to one file. */
export interface InstructionChange {
  /** The real path, so that a file and its links are changed once. */
  readonly path: string;
  readonly before: Buffer;
  /** Absent for a rule file that goes whole. */
  readonly after: Uint8Array | undefined;
  readonly removed: string;
  /** Estimated tokens, before and after. */
  readonly tokens: readonly [number, number];
  /** The bare ids of the decisions that take over. */
  readonly ids: readonly string[];
}

export interface MovePlan {
  readonly files: InstructionChange[];
  /** What has to stay, and why. */
  readonly staying: { readonly source: string; readonly reason: string }[];
}

/** What undoing one file's move needs. Bytes are in base64. */
interface MoveBackup {
  readonly path: string;
  readonly before: string;
  readonly afterHash?: string | undefined;
  readonly removed: string;
  readonly ids: readonly string[];
}

/** `drafts` are all that were read, since lines that a left-out draft names have to stay. It writes nothing. */
export function planMove(
  workgraph: Workgraph,
  drafts: readonly Draft[],
  plan: ImportPlan,
  scope: Scope,
  isAskedFile: (path: string) => boolean,
): MovePlan {
  const { ids, reasons } = arrivals(workgraph, plan, scope);
  const staying: MovePlan['staying'] = [];
  const byFile = new Map<string, { draft: Draft; lines: SourceLines }[]>();
  for (const draft of drafts) {
    for (const lines of draft.lines?.filter(({ file }) => isAskedFile(file.path)) ?? []) {
      const path = realpathSync.native(lines.file.absolute);
      byFile.set(path, [...(byFile.get(path) ?? []), { draft, lines }]);
    }
  }
  const files = [...byFile].flatMap(([path, parts]) => {
    const { file, hash } = (parts[0] as (typeof parts)[number]).lines;
    const stay = (reason: string): [] => {
      staying.push({ source: file.path, reason });
      return [];
    };
    if (scope === 'project' && !isInside(workgraph.place.checkout, path)) {
      return stay('it lies outside this project, where its rules would no longer arrive: import it with --global');
    }
    const before = readFileSync(path);
    if (hashBytes(before) !== hash) return stay('it changed during the import: run the command again');
    for (const reason of new Set(parts.flatMap(({ draft }) => reasons.get(draft) ?? []))) stay(reason);
    const going = parts.filter(({ draft }) => ids.has(draft));
    const needed = parts.filter(({ draft }) => !ids.has(draft));
    const change = withoutLines(
      before,
      going.map(({ lines }) => lines),
      needed.map(({ lines }) => lines),
    );
    if (!change) return [];
    const isDeleted =
      change.isEmpty &&
      parts.every(({ lines }) => !INSTRUCTION_FILE.test(lines.file.name) && lines.file.absolute === path);
    const taking = [...new Set(going.flatMap(({ draft }) => ids.get(draft) ?? []))];
    return {
      path,
      before,
      after: isDeleted ? undefined : change.after,
      removed: change.removed,
      tokens: change.tokens,
      ids: taking,
    };
  });
  return { files, staying };
}

/** For each draft, the decision that is sure to bring its text, or else why none is. */
function arrivals(
  workgraph: Workgraph,
  plan: ImportPlan,
  scope: Scope,
): { ids: Map<Draft, string>; reasons: Map<Draft, string> } {
  const written = new Map(
    plan.steps.filter(({ action }) => action === 'created' || action === 'updated').map((step) => [step.id, step]),
  );
  const findFault = (draft: Draft, id: string, body: string): string | undefined => {
    const step = written.get(id);
    if (step) return step.content.keys.status === 'proposed' ? WAITS : undefined;
    const record = workgraph.graph.find(qualify(id, scope));
    return record?.kind === 'decision' ? findShortfall(workgraph, record, draft, body) : 'cannot be read';
  };
  const [ids, reasons] = [new Map<Draft, string>(), new Map<Draft, string>()];
  const parts = [...plan.steps.map(({ draft, id, content }) => ({ draft, id, body: content.body })), ...plan.copies];
  for (const { draft, id, body } of parts.filter((part) => part.draft.lines?.length)) {
    const fault = findFault(draft, id, body);
    if (fault) reasons.set(draft, `${qualify(id, scope)} ${fault}`);
    else ids.set(draft, id);
  }
  return { ids, reasons };
}

/** Why a decision that an earlier run made, and that may have been edited since, cannot stand in for its section. */
function findShortfall(workgraph: Workgraph, record: Decision, draft: Draft, body: string): string | undefined {
  if (record.status === 'proposed') return WAITS;
  if (!isInForce(standingOf(workgraph.graph, record))) return 'is not in force';
  if (record.hosts.length > 0) return 'is limited to some hosts';
  if (!comparableText(workgraph.body(record)).includes(comparableText(body)))
    return 'no longer has the text of its section';
  const wanted = { ...draft.keys, ...draft.derived };
  const hasAll = (key: 'paths' | 'commands'): boolean =>
    [wanted[key] ?? []].flat().every((each) => record[key].includes(String(each)));
  const isBrought = record.always || (!wanted.always && hasAll('paths') && hasAll('commands'));
  return isBrought ? undefined : 'has fewer triggers than its section needs';
}

/** Every other byte stays: the encoding, the line endings, and the block that `setup` wrote. */
function withoutLines(
  bytes: Buffer,
  going: readonly SourceLines[],
  needed: readonly SourceLines[],
): (Pick<InstructionChange, 'removed' | 'tokens'> & { after: Uint8Array; isEmpty: boolean }) | undefined {
  const { text, encoding } = decode(bytes);
  const split = (whole: string): string[] => whole.split(/(?<=\n|\r(?!\n))/);
  const lines = split(text);
  const blocks = split(text.replace(OWN_BLOCK, (block) => block.replace(/[^\r\n]*(?=[\r\n])|[^\r\n]+$/g, '\0')));
  const covers =
    (at: number) =>
    ({ from, to }: SourceLines): boolean =>
      from <= at && at < to;
  const goes = lines.map((line, at) => {
    const part = going.find(covers(at));
    const isKept = [...(part?.kept ?? [])].some((kept) => includesAlone(line, kept));
    return part !== undefined && !isKept && !needed.some(covers(at)) && !blocks[at]?.includes('\0');
  });
  const [removed, rest] = [true, false].map((wanted) => lines.filter((_, at) => goes[at] === wanted).join('')) as [
    string,
    string,
  ];
  if (removed.trim() === '') return undefined;
  return {
    after: encode(rest, encoding),
    removed,
    isEmpty: rest.trim() === '',
    tokens: [estimateTokens(text), estimateTokens(rest)],
  };
}

/** In backticks, `@name` includes nothing. */
function includesAlone(line: string, include: string): boolean {
  return line
    .normalize('NFC')
    .replace(/`[^`]*`/g, '')
    .includes(include);
}

/** Saves each file before it changes it. Returns those that changed: one that was edited meanwhile is left alone. */
export function applyMove(place: Place, scope: Scope, files: readonly InstructionChange[]): InstructionChange[] {
  return files.filter(({ path, before, after, removed, ids }) => {
    const isUnchanged = (): boolean => findBytes(path)?.equals(before) ?? false;
    if (!isUnchanged()) return false;
    const backup = { path, before: before.toString('base64'), afterHash: after && hashBytes(after), removed, ids };
    saveBackups(place, scope, [...readBackups(place, scope), backup]);
    if (after) return replaceIf(path, after, isUnchanged, {});
    rmSync(path);
    return true;
  });
}

/**
 * Undoes the last move of each file at or under `under`. A file that was edited since keeps those edits, and gets the
 * removed text at its end.
 */
export function undoMove(
  place: Place,
  scope: Scope,
  under: string,
  isDryRun: boolean,
): { readonly source: string; readonly isExact: boolean; readonly ids: readonly string[] }[] {
  const all = readBackups(place, scope);
  const latest = [
    ...new Map(all.filter(({ path }) => isInside(under, path)).map((each) => [each.path, each])).values(),
  ];
  const restored = latest.map(({ path, before, afterHash, removed, ids }) => {
    const [present, original] = [findBytes(path), Buffer.from(before, 'base64')];
    const isExact = !present || hashBytes(present) === afterHash || present.equals(original);
    if (!isDryRun) writeAtomically(path, isExact ? original : withAppended(present, removed));
    return { source: relative(place.cwd, path), isExact, ids };
  });
  if (!isDryRun && latest.length > 0)
    saveBackups(
      place,
      scope,
      all.filter((each) => !latest.includes(each)),
    );
  return restored;
}

function withAppended(bytes: Buffer, removed: string): Uint8Array {
  const { text, encoding } = decode(bytes);
  const ending = removed.includes('\r\n') ? '\r\n' : '\n';
  return encode(text + (text.endsWith('\n') ? '' : ending) + ending + removed, encoding);
}

function backupPath(place: Place, scope: Scope): string {
  return join(stateFolder(place, scope), 'moved-instructions.json');
}

function readBackups(place: Place, scope: Scope): MoveBackup[] {
  return JSON.parse(findBytes(backupPath(place, scope))?.toString() ?? '[]');
}

function saveBackups(place: Place, scope: Scope, backups: readonly MoveBackup[]): void {
  writeAtomically(backupPath(place, scope), JSON.stringify(backups));
}
