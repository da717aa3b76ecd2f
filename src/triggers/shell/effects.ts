// Reads a command line as Bash would run it, and lists the commands and files in it. Nothing is executed.

import {
  type Command,
  type For,
  forEachChild,
  type ParsedScript,
  type Pipeline,
  parse,
  type Redirection,
  type SyntaxNode,
} from 'unbash';
import { fold } from '../../model/ids.ts';
import { type FileUse, filesPrintedBy, fileUses, outputOf } from './file-uses.ts';
import {
  changeFolder,
  enterFolder,
  likelyFolderOf,
  locationsOf,
  startingFolders,
  type WorkingFolders,
} from './folders.ts';
import { programName, SHELLS } from './programs.ts';
import { assign, type Expander, expandWord, setVariable, type Variables } from './words.ts';
import { unwrap, type WrappedCommand } from './wrappers.ts';

/** Wrappers and subshells inside one another, as in `ssh vps sudo docker exec app sh -c …`. */
const MAX_LAYERS = 16;
/** How often the body of a loop is read, counting the loops around it. */
const MAX_ROUNDS = 64;
/** After this many commands, the body of a loop is read only once more. */
const MAX_UNROLLED_COMMANDS = 2000;
/** A line may expand to this many characters, plus a multiple of its own length. So the work is linear. */
const FREE_CHARACTERS = 500_000;
const GROWTH = 16;

const SUBSHELLS: readonly SyntaxNode['type'][] = ['Subshell', 'CommandExpansion', 'ProcessSubstitution'];

interface Remote {
  /** The names of the ssh targets that it runs on, or that the file is on. */
  readonly hosts: readonly string[];
}

export interface FileRedirect {
  readonly operator: '<' | '>' | '>>';
  readonly target: string;
}

/** One simple command. */
export interface Invocation extends Remote {
  readonly words: readonly string[];
  /** `NAME=value` for each variable that the line has set for it. */
  readonly environment: readonly string[];
  /** Its own, and those of the wrappers around it. `cat a | b` counts as `b < a`. */
  readonly redirects: readonly FileRedirect[];
  readonly folder: string;
  /** The text on standard input, where the line shows it. */
  readonly input: string | undefined;
}

export interface PipedCommands extends Remote {
  /** What each stage runs. */
  readonly stages: readonly (readonly Invocation[])[];
}

/** Paths are absolute, start with `~`, or are relative to the folder that the line starts in. */
export interface Effects {
  /** Every simple command in order, once with each wrapper around it and once without. */
  readonly runs: Invocation[];
  readonly pipelines: PipedCommands[];
  readonly files: (FileUse & Remote)[];
  /** Why a part of the line could not be read, as a clause. */
  unchecked?: string;
}

interface Shell extends Remote, Expander {
  folders: WorkingFolders;
  environment: readonly string[];
  /** How often the loops around this point run it. */
  rounds: number;
  /** The bodies of the functions that the line has defined. */
  readonly functions: Map<string, SyntaxNode>;
  readonly layer: number;
  readonly effects: Effects;
}

/** What the surroundings connect to a command. */
interface Streams {
  /** The text on standard input, where the line shows it. */
  readonly input?: string | undefined;
  readonly redirects: readonly FileRedirect[];
}

const NO_STREAMS: Streams = { redirects: [] };

/** What a command line would run and touch, as far as its text shows. `root` is the project's root. Never throws. */
export function effectsOf(commandLine: string, root = '.'): Effects {
  const effects: Effects = { runs: [], pipelines: [], files: [] };
  let allowance = 0;
  const spend = (characters: number): void => {
    allowance -= characters;
    if (allowance < 0) throw new RangeError('The command line grows too much.');
  };
  const newShell = (): Shell => {
    const variables: Variables = new Map([['HOME', ['~']]]);
    return {
      folders: startingFolders(root),
      variables,
      environment: [],
      rounds: 1,
      functions: new Map(),
      hosts: [],
      layer: 0,
      effects,
      spend,
    };
  };
  const read = (text: string, shell: Shell, free: number): void => {
    allowance = free + GROWTH * text.length;
    try {
      visit(parse(text), shell, NO_STREAMS);
    } catch (error) {
      // A stack that overflows gives a RangeError too.
      effects.unchecked ??= error instanceof RangeError ? 'it expands too much' : 'it could not be parsed';
    }
  };
  read(commandLine, newShell(), FREE_CHARACTERS);
  if (effects.unchecked) {
    const shell = newShell();
    for (const piece of plainCommands(commandLine)) read(piece, shell, 200);
  }
  return effects;
}

/** The line cut at every separator, whatever its quotes and nesting. A command that is plainly there is still seen. */
function plainCommands(commandLine: string): Set<string> {
  const pieces = commandLine.replace(/["']/g, '').split(/[;&\n`(){}]|\|\|/);
  return new Set(pieces.map((piece) => piece.trim().replace(/^(?:(?:do|then|else|elif|if|while|until) +){1,4}/, '')));
}

/** Keeps its own stack, because `1+1+…` is a tree as deep as it is long. */
function visit(start: SyntaxNode, shell: Shell, streams: Streams): void {
  const pending = [start];
  for (let node = pending.pop(); node; node = pending.pop()) {
    shell.spend(1);
    if (node.type === 'Command') visitCommand(node, shell, streams);
    else if (node.type === 'Pipeline') visitPipeline(node, shell, streams);
    else if (node.type === 'For') visitLoop(node, shell, streams);
    else if (node.type === 'Redirected') visitChildren(node, shell, redirect(node.redirects, shell, streams));
    else if (SUBSHELLS.includes(node.type)) visitChildren(node, subshellOf(shell), streams);
    else for (const child of childrenOf(node).reverse()) pending.push(child);
    note(node, shell);
  }
}

/** Keeps what matters after this node: a function's definition, or a syntax error. */
function note(node: SyntaxNode, shell: Shell): void {
  if (node.type === 'Function') shell.functions.set(node.name.value, node.body);
  if ('errors' in node && (node as ParsedScript).errors?.length) shell.effects.unchecked ??= 'it is not valid Bash';
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => void children.push(child));
  return children;
}

function visitChildren(node: SyntaxNode, shell: Shell, streams: Streams): void {
  if (!isTooDeep(shell)) forEachChild(node, (child) => visit(child, shell, streams));
}

function subshellOf(shell: Shell): Shell {
  shell.spend(shell.variables.size);
  return { ...shell, variables: new Map(shell.variables), layer: shell.layer + 1 };
}

function isTooDeep({ layer, effects }: Shell): boolean {
  if (layer > MAX_LAYERS) effects.unchecked ??= `it nests more than ${MAX_LAYERS} commands`;
  return layer > MAX_LAYERS;
}

/** Reads the body once for each value. Where that would be too often, the variable holds the rest all at once. */
function visitLoop({ name, wordlist = [], body }: For, shell: Shell, streams: Streams): void {
  for (const word of wordlist) visit(word, shell, NO_STREAMS);
  const values = [...new Set(readingsOf(wordlist, shell).flat())];
  const outerRounds = shell.rounds;
  const mayUnroll = values.length * outerRounds <= MAX_ROUNDS;
  if (mayUnroll) shell.rounds *= Math.max(1, values.length);
  do {
    const isUnrolled = mayUnroll && shell.effects.runs.length < MAX_UNROLLED_COMMANDS;
    setVariable(shell.variables, name.value, values.splice(0, isUnrolled ? 1 : values.length));
    visit(body, shell, streams);
  } while (values.length > 0);
  shell.rounds = outerRounds;
}

function visitPipeline({ commands }: Pipeline, shell: Shell, outer: Streams): void {
  let streams = outer;
  const stages = commands.map((stage) =>
    runsDuring(shell, () => {
      if (stage.type === 'Command') streams = visitCommand(stage, shell, streams);
      else visit(stage, shell, streams);
    }),
  );
  if (stages.length > 1) shell.effects.pipelines.push({ stages, hosts: shell.hosts });
}

function runsDuring({ effects, spend }: Shell, read: () => void): Invocation[] {
  const start = effects.runs.length;
  read();
  spend(effects.runs.length - start);
  return effects.runs.slice(start);
}

/** Returns what the next stage of a pipeline would get from it. */
function visitCommand(command: Command, shell: Shell, outer: Streams): Streams {
  const readings = readingsOf(command.name ? [command.name, ...command.args] : [], shell);
  const [name = '', ...args] = readings[0] ?? [];
  const streams = redirect(command.redirects, shell, outer);
  const prefix = command.name ? command.prefix.filter((each) => each.type === 'Assignment') : [];
  const own = prefix.length > 0 ? subshellOf(shell) : shell;
  for (const each of prefix) setEnvironment(own, `${each.name}=${assign(each, own).join(' ')}`);
  const runs = runsDuring(shell, () => {
    for (const words of readings) run(words, { ...shell, environment: own.environment }, streams);
    if (args.length > 0) visitFunction(name, args, own, streams);
    // `> file` alone is a command too.
    if (!command.name && streams.redirects.length > 0) run([':'], shell, streams);
  });
  // Substitutions in its words and here-documents run too.
  const substituted = runsDuring(shell, () => visitChildren(command, shell, NO_STREAMS));
  if (substituted.length > 0 && runs.some(runsSubstitution)) {
    shell.effects.pipelines.push({ stages: [substituted, runs], hosts: shell.hosts });
  }
  for (const each of command.name ? command.args : command.prefix) {
    if (each.type === 'Assignment') setEnvironment(shell, `${each.name}=${assign(each, shell).join(' ')}`);
  }
  if (name === 'cd' || name === 'pushd' || name === 'popd') {
    const [typed = '~', likely = typed] = readings.map((words) => words.slice(1).at(-1) ?? '~');
    shell.folders = changeFolder(shell.folders, name, { typed, likely });
    shell.spend(shell.folders.current.typed.length + shell.folders.pushed.length);
  }
  if (name === 'read' && streams.input) setVariable(shell.variables, args.at(-1) ?? '', streams.input.split('\n'));
  const input = outputOf(name, args, streams.input);
  shell.spend(input?.length ?? 0);
  return { input, redirects: filesPrintedBy(name, args).map((target) => ({ operator: '<', target })) };
}

/** A function's body was read where it stands. A call reads it again, with the arguments filled in. */
function visitFunction(name: string, args: readonly string[], caller: Shell, streams: Streams): void {
  const body = caller.functions.get(name);
  if (!body) return;
  const shell = subshellOf(caller);
  for (const [at, word] of args.slice(0, 9).entries()) setVariable(shell.variables, String(at + 1), [word]);
  for (const all of ['@', '*']) setVariable(shell.variables, all, args);
  // One that calls itself is read only once.
  caller.functions.delete(name);
  if (!isTooDeep(shell)) visit(body, shell, streams);
  caller.functions.set(name, body);
}

/** The words as typed and then, if that differs, with their likely values filled in. */
function readingsOf(words: readonly Parameters<typeof expandWord>[0][], shell: Shell): string[][] {
  const typed = words.flatMap((word) => expandWord(word, shell));
  if (!typed.some((word) => /[$`]/.test(word))) return [typed];
  const guessing: Expander = { ...shell, outputOf: (script) => outputOfScript(script, shell) };
  const likely = words.flatMap((word) => expandWord(word, guessing));
  return likely.join('\0') === typed.join('\0') ? [typed] : [typed, likely];
}

function outputOfScript({ commands }: ParsedScript, shell: Shell): string | undefined {
  const command = commands.length === 1 ? commands[0]?.command : undefined;
  if (command?.type !== 'Command' || !command.name) return undefined;
  const args = command.args.flatMap((word) => expandWord(word, shell));
  return outputOf(command.name.value, args, undefined);
}

/** `bash <(curl …)` and `sh -c "$(curl …)"` do what `curl … | sh` does. */
function runsSubstitution({ words: [name = '', ...args] }: Invocation): boolean {
  return SHELLS.includes(name) && /^(?:[$<]\(|`)/.test(args.find((word) => !word.startsWith('-')) ?? '');
}

function setEnvironment(shell: Shell, pair: string): void {
  const start = pair.slice(0, pair.indexOf('=') + 1);
  shell.spend(shell.environment.length);
  shell.environment = [...shell.environment.filter((each) => !each.startsWith(start)), pair];
}

function run([program, ...args]: readonly string[], outer: Shell, streams: Streams): void {
  if (!program || isTooDeep(outer)) return;
  const name = programName(program);
  const shell = /^docker(?:-compose)?$/.test(name) ? onDockerHost(outer) : outer;
  const { input, redirects } = streams;
  shell.spend(program.length + args.length + redirects.length + (input?.length ?? 0) / GROWTH);
  const inners = unwrap(name, args, input, shell.spend);
  const uses = fileUses(name, args, input);
  const targets = [...inners, ...uses].flatMap(({ host }) => namesOfHost(host));
  shell.effects.runs.push({
    words: [name, ...args],
    hosts: [...new Set([...shell.hosts, ...targets])],
    environment: shell.environment,
    redirects,
    input,
    folder: likelyFolderOf(shell.folders),
  });
  if (program.includes('/')) noteFile({ path: program, isEdit: false }, shell);
  // A plain wrapper's arguments belong to the command inside it, which knows better which of them are files.
  const innerWords = new Set(inners.flatMap((inner) => (inner.isGuess ? [] : (inner.words ?? []))));
  for (const use of uses) if (use.isEdit || !innerWords.has(use.path)) noteFile(use, shell);
  for (const inner of inners) runWrapped(inner, name === 'ssh', shell, streams);
}

/** `DOCKER_HOST=ssh://vps docker …` acts on that machine, as `docker -H ssh://vps …` does. */
function onDockerHost(shell: Shell): Shell {
  const target = shell.environment.find((pair) => /^DOCKER_HOST=(?:ssh|tcp):/.test(pair))?.replace(/^\w+=/, '');
  return target ? { ...shell, hosts: [...new Set([...shell.hosts, ...namesOfHost(target)])] } : shell;
}

function runWrapped(wrapped: WrappedCommand, isLogin: boolean, outer: Shell, streams: Streams): void {
  const { words, script, host, folder = '.', environment = [] } = wrapped;
  const folders = enterFolder(isLogin ? startingFolders(outer.folders.root) : outer.folders, folder);
  const shell: Shell = { ...subshellOf(outer), hosts: [...outer.hosts, ...namesOfHost(host)], folders };
  shell.spend(folders.current.typed.length + (script?.length ?? 0));
  for (const pair of environment) setEnvironment(shell, pair);
  if (words) run(words, shell, streams);
  if (script && !isTooDeep(shell)) visit(parse(script), shell, script === streams.input ? NO_STREAMS : streams);
}

/** Notes the files that these redirects open, and returns the streams that result. */
function redirect(redirections: readonly Redirection[], shell: Shell, outer: Streams): Streams {
  if (redirections.length === 0) return outer;
  const files = redirections.flatMap((each) => filesOpenedBy(each, shell));
  for (const { operator, target } of files) noteFile({ path: target, isEdit: operator !== '<' }, shell);
  shell.spend(outer.redirects.length);
  const input = redirections.map((each) => findInput(each, shell)).findLast((text) => text !== undefined);
  return { input: input ?? outer.input, redirects: [...outer.redirects, ...files] };
}

function filesOpenedBy(redirection: Redirection, shell: Shell): FileRedirect[] {
  if (redirection.type !== 'Redirect' || !redirection.target) return [];
  const { operator: typed, target: word } = redirection;
  const operator = typed.includes('>>') ? '>>' : typed.includes('>') ? '>' : '<';
  const isFile = (target: string): boolean =>
    target !== '/dev/null' && !(typed.endsWith('&') && /^(?:\d+|-)$/.test(target));
  return readingsOf([word], shell)
    .flat()
    .filter(isFile)
    .map((target) => ({ operator, target }));
}

/** The text of a here-document, a here-string or `< <(…)`. */
function findInput(redirection: Redirection, shell: Shell): string | undefined {
  if (redirection.type === 'HereDoc') return redirection.body.text;
  if (redirection.type === 'HereString') return redirection.target && expandWord(redirection.target, shell)[0];
  const [part] = redirection.target?.parts ?? [];
  return part?.type === 'ProcessSubstitution' && part.script ? outputOfScript(part.script, shell) : undefined;
}

function noteFile(use: FileUse, shell: Shell): void {
  if (use.path === '' || use.path === '-' || use.path === '/dev/null') return;
  const hosts = [...shell.hosts, ...namesOfHost(use.host)];
  for (const path of locationsOf(use.host ? startingFolders(shell.folders.root) : shell.folders, use.path)) {
    shell.spend(path.length);
    shell.effects.files.push({ ...use, path, hosts });
  }
}

/** `deploy@vps.example.com` may be known as `vps.example.com` or as `vps`. */
function namesOfHost(target: string | undefined): string[] {
  if (!target) return [];
  const name = fold(target.replace(/^\w+:\/\//, '').replace(/^.*@|:\d+$/g, ''));
  return /^[\d.]+$/.test(name) ? [name] : [name, name.split('.')[0] ?? name];
}
