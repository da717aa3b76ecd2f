// Matches the patterns in `commands`. A command matches if it starts with the pattern's text, or if the two mean the
// same once both are read as shell: options in any order and under any name, variables, redirects, pipes and `&&`.

import { type Command, parse, type SyntaxNode } from 'unbash';
import type { Effects, FileRedirect, Invocation } from './shell/effects.ts';
import { findPackageCommand } from './shell/package-runners.ts';
import {
  type Operand,
  programName,
  SHELLS,
  type StandardCommand,
  standardCommand,
  standardProgram,
} from './shell/programs.ts';

export { programName };

const ANY = '*';
const PLAIN = /^[\w./-]+(?: [\w ./*=@-]*)?$/;
/** With one of these, a command only says what it would do. */
const PREVIEW_OPTIONS = ['--help', '-help', '--dry-run', '--dryrun'];
/** A longer pattern matches only by its text: comparing arguments costs the product of the two lengths. */
const MAX_PARSED_CHARACTERS = 500;
const MAX_REMEMBERED_PATTERNS = 20_000;

/** One simple command of a pattern. */
interface PatternCommand {
  readonly command: StandardCommand;
  readonly environment: readonly string[];
  readonly redirects: readonly FileRedirect[];
  /** From a `cd` before it. */
  readonly folder: string | undefined;
}

/** The commands of a pattern in order. Each step is a pipeline, most often of one command. */
type PatternSteps = readonly (readonly PatternCommand[])[];

type Commands = Pick<Effects, 'runs' | 'pipelines'>;

/** Whether a command that runs in `folder` is in the one that a pattern names. */
export type FolderTest = (folder: string, pattern: string) => boolean;

const parsedPatterns = new Map<string, readonly PatternSteps[]>();
const standardCommands = new WeakMap<Invocation, StandardCommand>();

/** A pattern as words. Quotes are dropped, as they are from the command that it is compared with. */
export function patternWords(pattern: string): string[] {
  const [name = '', ...rest] = pattern.normalize('NFC').replace(/["']/g, '').trim().split(/\s+/);
  return [programName(name), ...rest];
}

/** The programs of which one is in every line that matches. A name may hold a `*`. */
export function programsOf(pattern: string): string[] {
  const words = patternWords(pattern);
  // Every pattern of a store passes here when a hook starts, and most need no parser.
  const parsed = PLAIN.test(pattern)
    ? [words, findPackageCommand(words) ?? words].map(standardProgram)
    : readingsOf(pattern).map((steps) => steps[0]?.[0]?.command.program ?? ANY);
  return [...new Set([words[0] ?? '', ...parsed])];
}

/** The ssh targets of each place in the line at which the pattern matches. */
export function matchPattern(pattern: string, effects: Commands, isIn: FolderTest): (readonly string[])[] {
  const words = patternWords(pattern);
  const asText = words.includes('|')
    ? effects.pipelines.filter(({ stages }) => matchesCommand(words, wordsOfPipeline(stages)))
    : effects.runs.filter((run) => matchesCommand(words, run.words));
  const asShell = readingsOf(pattern).flatMap((steps) => matchSteps(steps, effects, isIn));
  return [...asText, ...asShell].map(({ hosts }) => hosts);
}

/**
 * Whether the pattern's text matches the command's leading words, with or without the options that follow the program's
 * name: `ufw --force reset` is also `ufw reset`.
 */
export function matchesCommand(pattern: readonly string[], words: readonly string[]): boolean {
  if (!pattern[0]?.includes(ANY) && !words[0]?.normalize('NFC').startsWith(pattern[0] ?? '')) return false;
  if (matchesText(pattern, words)) return true;
  const firstOperand = words.findIndex((word, index) => index > 0 && !word.startsWith('-'));
  return firstOperand > 1 && matchesText(pattern, words.toSpliced(1, firstOperand - 1));
}

/** The shell text that a pattern stands for. It may be copied from Claude Code's permissions: `Bash(git push:*)`. */
export function shellTextOf(pattern: string): string {
  const text = pattern.normalize('NFC').trim();
  return (/^(?:Bash|Shell|run_shell_command)\((.*)\)$/s.exec(text)?.[1] ?? text.replace(/^\$ /, '')).trim();
}

function wordsOfPipeline(stages: readonly (readonly Invocation[])[]): string[] {
  const plain = stages.map((runs) => (runs.find((run) => run.words[0] !== 'sudo') ?? runs[0])?.words ?? []);
  return plain.flatMap((words) => ['|', ...words]).slice(1);
}

/** `*` matches anything, spaces and slashes included, and a `*` that stands alone may match no word at all. */
function matchesText(pattern: readonly string[], words: readonly string[]): boolean {
  const text = `${words.join(' ').replace(/\s+/g, ' ').normalize('NFC')} `;
  const [first = '', ...pieces] = `${pattern.join(' ')} `.split(/\*+/);
  if (!text.startsWith(first)) return false;
  let end = first.length;
  for (const piece of pieces) {
    const start = text.indexOf(piece, text[end - 1] === ' ' && piece.startsWith(' ') ? end - 1 : end);
    if (start < 0) return false;
    end = start + piece.length;
  }
  return true;
}

function matchesWord(pattern: string, word: string): boolean {
  return pattern.includes(ANY) ? matchesText([`${pattern}\0`], [`${word}\0`]) : pattern === word.normalize('NFC');
}

/** A final `:*` is Claude Code's "and any arguments", but in `npm run test:*` it is part of a word. Both count. */
function readingsOf(pattern: string): readonly PatternSteps[] {
  if (pattern.length > MAX_PARSED_CHARACTERS) return [];
  let readings = parsedPatterns.get(pattern);
  if (!readings) {
    const text = shellTextOf(pattern);
    readings = [...new Set([text, text.replace(/:\*$/, '')])].map(parseSteps).filter((steps) => steps.length > 0);
    if (parsedPatterns.size >= MAX_REMEMBERED_PATTERNS) parsedPatterns.clear();
    parsedPatterns.set(pattern, readings);
  }
  return readings;
}

/** No steps, if the text is not a plain list of commands and pipelines. */
function parseSteps(text: string): PatternSteps {
  const script = parse(text);
  const nodes = script.commands.flatMap(({ command }): readonly SyntaxNode[] =>
    command.type === 'AndOr' ? command.commands : [command],
  );
  const pipelines = nodes.map((node): readonly SyntaxNode[] => (node.type === 'Pipeline' ? node.commands : [node]));
  if (script.errors?.length || !pipelines.every((stages) => stages.every((each) => each.type === 'Command'))) return [];
  const steps: PatternCommand[][] = [];
  let folder: string | undefined;
  for (const [index, stages] of (pipelines as Command[][]).entries()) {
    const [name, target = '-'] = stages[0] ? wordsOf(stages[0]) : [];
    if (name === 'cd' && index < pipelines.length - 1 && !/^(?:-|\.\.|\$)/.test(target)) folder = target;
    else steps.push(stages.map((stage) => patternCommand(stage, folder)));
  }
  return steps;
}

function wordsOf({ name, args }: Command): string[] {
  const words = (name ? [name, ...args] : []).map((word) => (word.type === 'Word' ? word.value : word.text));
  return words.map((word) => word.replace(/^\$(?:HOME\b|\{HOME\})/, '~'));
}

function patternCommand(node: Command, folder: string | undefined): PatternCommand {
  const [name = ANY, ...args] = wordsOf(node);
  const words = [programName(name), ...args];
  // `npx prisma db push` is about prisma and `docker-compose down` about `down`, but `npx tsc` may be about npx itself.
  const inner = findPackageCommand(words) ?? [];
  const isSpecific = (command: readonly string[]): boolean => command.filter((word) => word !== ANY).length > 1;
  const meant = isSpecific(inner) && inner[0] !== ANY ? inner : words;
  const command = { ...standardCommand(meant), ...(!isSpecific(meant) && { program: words[0] ?? ANY }) };
  const assignments = node.prefix.filter((each) => each.type === 'Assignment');
  return {
    command: { ...command, operands: command.operands.flatMap(withOwnStars) },
    environment: assignments.map(({ name, value }) => `${name}=${value.type === 'Word' ? value.value : ANY}`),
    redirects: node.redirects.flatMap((each): FileRedirect[] =>
      each.type === 'Redirect' && each.target && !each.operator.endsWith('&') && each.target.value !== '/dev/null'
        ? [
            {
              operator: each.operator === '<' || each.operator === '>>' ? each.operator : '>',
              target: each.target.value,
            },
          ]
        : [],
    ),
    folder,
  };
}

/** A star at the start of a word may also match whole words before it, and so may anything before a statement. */
function withOwnStars(operand: Operand): Operand[] {
  return /^\*.|^;$/.test(operand.forms[0] ?? '') ? [{ forms: [ANY] }, operand] : [operand];
}

/** The commands that match the last step, after others have matched the steps before it. */
function matchSteps(steps: PatternSteps, { runs, pipelines }: Commands, isIn: FolderTest): Invocation[] {
  let matched: Invocation[] = [];
  let later: readonly Invocation[] = runs;
  for (const step of steps) {
    const ends = new Set(step.length > 1 ? pipelines.flatMap(({ stages }) => matchStages(step, stages, isIn)) : []);
    matched = later.filter((run) => (step[0] && step.length === 1 ? matchesRun(step[0], run, isIn) : ends.has(run)));
    if (!matched[0]) break;
    later = later.slice(later.indexOf(matched[0]) + 1);
  }
  return matched;
}

/** Other stages may stand between those that the pattern names. A pipe into one shell is a pipe into any. */
function matchStages(
  step: readonly PatternCommand[],
  stages: readonly (readonly Invocation[])[],
  isIn: FolderTest,
): Invocation[] {
  let next = 0;
  for (const runs of stages) {
    const wanted = step[next];
    const isShell = next > 0 && SHELLS.includes(wanted?.command.program ?? '');
    const matched = runs.filter((run) => wanted && matchesRun(wanted, run, isIn, isShell ? SHELLS : undefined));
    if (matched.length > 0 && ++next === step.length) return matched;
  }
  return [];
}

function matchesRun(
  wanted: PatternCommand,
  run: Invocation,
  isIn: FolderTest,
  programs = [wanted.command.program],
): boolean {
  const command = standardCommands.get(run) ?? standardCommand(run.words, run.input);
  standardCommands.set(run, command);
  const isSet = (pair: string): boolean => [...run.environment, ...run.words].some((each) => matchesWord(pair, each));
  const isRedirected = ({ operator, target }: FileRedirect): boolean =>
    run.redirects.some((each) => each.operator === operator && matchesWord(target, each.target.replace(/^\.\//, '')));
  return (
    programs.some((program) => matchesWord(program, command.program)) &&
    matchesArguments(wanted.command, command) &&
    wanted.environment.every(isSet) &&
    wanted.redirects.every(({ operator, target }) => isRedirected({ operator, target: target.replace(/^\.\//, '') })) &&
    (wanted.folder === undefined || isIn(run.folder, wanted.folder))
  );
}

function matchesArguments(wanted: StandardCommand, command: StandardCommand): boolean {
  const isPreview = ({ options }: StandardCommand): boolean =>
    options.some(({ name, value }) => PREVIEW_OPTIONS.includes(name) && value !== 'none');
  if (isPreview(command) && !isPreview(wanted)) return false;
  const hasValue = (name: string | undefined, value: string): boolean =>
    command.options.some((each) => each.name === name && each.value !== undefined && matchesWord(value, each.value)) ||
    command.operands.some(({ after, forms }) => after === name && forms.some((form) => matchesWord(value, form)));
  const hasOptions = wanted.options.every(({ name, value }) =>
    value === undefined || value === ANY
      ? command.options.some((each) => matchesWord(name, each.name))
      : hasValue(name, value),
  );
  // A word after an option that is not known is that option's value if the command has it so, and else an operand.
  const operands = wanted.operands.filter(
    ({ after, forms: [word = ''] }) => !after || word === ANY || !hasValue(after, word),
  );
  return hasOptions && matchesOperands(operands, command, wanted.program === ANY);
}

/** Matches the leading operands, keeping every place reached, so that no pattern is slow. */
function matchesOperands(
  wanted: readonly Operand[],
  { operands, listStart }: StandardCommand,
  startsAnywhere: boolean,
): boolean {
  let places = new Set([0]);
  let maySkip = startsAnywhere;
  for (const {
    forms: [word = ''],
  } of wanted) {
    if (word === ANY) {
      maySkip = true;
      continue;
    }
    const next = new Set<number>();
    for (const [place, { forms, after }] of operands.entries()) {
      if (!places.has(place)) continue;
      if (forms.some((form) => matchesWord(word, form))) next.add(place + 1);
      if (maySkip || after || place >= listStart) places.add(place + 1);
    }
    if (next.size === 0) return false;
    places = next;
    maySkip = word.endsWith(ANY);
  }
  return true;
}
