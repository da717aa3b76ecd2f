import { posix } from 'node:path';
import { type Command, type For, forEachChild, type Pipeline, parse, type Redirection, type SyntaxNode } from 'unbash';
import { fold } from '../../model/ids.ts';
import { programName } from '../command-patterns.ts';
import { type FileUse, fileUses } from './file-uses.ts';
import { assign, expandWord, setVariable, type Variables } from './words.ts';
import { foundPaths, unwrap } from './wrappers.ts';

/** Wrappers and subshells inside one another, as in `ssh vps sudo docker exec app sh -c …`. */
const MAX_LAYERS = 16;
const MAX_COMMANDS = 5000;
/** How often the body of a loop is read, counting the loops around it. */
const MAX_ROUNDS = 64;
const SUBSHELLS: readonly SyntaxNode['type'][] = ['Subshell', 'CommandExpansion', 'ProcessSubstitution'];

interface Remote {
  /** The names of the ssh targets that it runs on, or that the file is on. */
  readonly hosts: readonly string[];
}

export interface Run extends Remote {
  readonly words: readonly string[];
  /** A whole pipeline, with `|` among its words, for patterns such as `curl * | sh`. */
  readonly isPipeline?: boolean;
}

export interface Effects {
  /** Every simple command, once with each wrapper around it and once without. */
  readonly runs: Run[];
  /** Paths are absolute, start with `~`, or are relative to the folder that the line starts in. */
  readonly files: (FileUse & Remote)[];
}

interface Shell extends Remote {
  folder: string;
  /** Where `cd -` and `popd` go back to. */
  previousFolder: string;
  pushedFolders: readonly string[];
  /** How often the loops around this point run it. */
  rounds: number;
  readonly variables: Variables;
  readonly layer: number;
  readonly effects: Effects;
}

/** What a command line would run and touch, as far as its text shows. Nothing is executed, and bad syntax is no error. */
export function effectsOf(commandLine: string): Effects {
  const effects: Effects = { runs: [], files: [] };
  const variables: Variables = new Map([['HOME', ['~']]]);
  const folders = { folder: '.', previousFolder: '.', pushedFolders: [] };
  visit(parse(commandLine), { ...folders, rounds: 1, hosts: [], variables, layer: 0, effects });
  return effects;
}

/** `input` is the text on standard input, where the line shows it. */
function visit(node: SyntaxNode, shell: Shell, input?: string): void {
  if (node.type === 'Command') {
    visitCommand(node, shell, input);
  } else if (node.type === 'Pipeline') {
    visitPipeline(node, shell, input);
  } else if (node.type === 'For') {
    visitLoop(node, shell, input);
  } else {
    if (node.type === 'Redirected') noteRedirects(node.redirects, shell);
    const inner = SUBSHELLS.includes(node.type) ? subshellOf(shell) : shell;
    if (inner.layer <= MAX_LAYERS) forEachChild(node, (child) => visit(child, inner, input));
  }
}

function subshellOf(shell: Shell): Shell {
  return { ...shell, variables: new Map(shell.variables), layer: shell.layer + 1 };
}

/** Reads the body once for each value. Where that would be too often, the variable holds them all at once. */
function visitLoop({ name, wordlist = [], body }: For, shell: Shell, input: string | undefined): void {
  for (const word of wordlist) visit(word, shell);
  const values = wordlist.flatMap((word) => expandWord(word, shell.variables));
  const outerRounds = shell.rounds;
  const isUnrolled = values.length > 0 && values.length * outerRounds <= MAX_ROUNDS;
  const rounds = isUnrolled ? values.map((value) => [value]) : [values];
  shell.rounds *= rounds.length;
  for (const round of rounds) {
    setVariable(shell.variables, name.value, round);
    visit(body, shell, input);
  }
  shell.rounds = outerRounds;
}

function visitPipeline(pipeline: Pipeline, shell: Shell, input: string | undefined): void {
  const words: string[] = [];
  let piped = input;
  for (const stage of pipeline.commands) {
    const start = shell.effects.runs.length;
    if (stage.type === 'Command') piped = visitCommand(stage, shell, piped);
    else visit(stage, shell, piped);
    const runs = shell.effects.runs.slice(start);
    const plain = runs.find((run) => run.words[0] !== 'sudo') ?? runs[0];
    words.push(...(words.length > 0 ? ['|'] : []), ...(plain?.words.slice(0, MAX_COMMANDS) ?? []));
  }
  if (pipeline.commands.length > 1) shell.effects.runs.push({ words, hosts: shell.hosts, isPipeline: true });
}

/** Returns what the command prints, where that is plain from its words. */
function visitCommand(command: Command, shell: Shell, piped: string | undefined): string | undefined {
  const typed = command.name ? [command.name, ...command.args] : [];
  const words = typed.flatMap((word) => expandWord(word, shell.variables));
  const input = noteRedirects(command.redirects, shell) ?? piped;
  run(words, shell, input);
  // Substitutions in its words and here-documents run too.
  forEachChild(command, (child) => visit(child, shell));
  for (const each of command.name ? command.args : command.prefix) {
    if (each.type === 'Assignment') assign(each, shell.variables);
  }
  const [name, ...args] = words;
  if (name === 'cd' || name === 'pushd' || name === 'popd') changeFolder(shell, name, args.at(-1) ?? '~');
  if (name === 'echo' || name === 'printf') return args.join(' ').replaceAll('\\n', '\n');
  if (name === 'find') return foundPaths(args).join('\n');
  return name === 'cat' && args.length === 0 ? input : undefined;
}

function changeFolder(shell: Shell, command: 'cd' | 'pushd' | 'popd', target: string): void {
  const { folder, previousFolder, pushedFolders } = shell;
  if (command === 'popd') shell.folder = pushedFolders.at(-1) ?? folder;
  else shell.folder = target === '-' ? previousFolder : resolveIn(folder, target);
  if (command !== 'cd')
    shell.pushedFolders = command === 'popd' ? pushedFolders.slice(0, -1) : [...pushedFolders, folder];
  shell.previousFolder = folder;
}

function run([program, ...args]: readonly string[], shell: Shell, input: string | undefined): void {
  if (!program || shell.layer > MAX_LAYERS || shell.effects.runs.length >= MAX_COMMANDS) return;
  const name = programName(program);
  const inners = unwrap(name, args, input);
  const uses = fileUses(name, args, input);
  const targets = [...inners, ...uses].flatMap(({ host }) => namesOfHost(host));
  shell.effects.runs.push({ words: [name, ...args], hosts: [...new Set([...shell.hosts, ...targets])] });
  if (program.includes('/')) noteFile({ path: program, isEdit: false }, shell);
  // A plain wrapper's arguments belong to the command inside it, which knows better which of them are files.
  const innerWords = new Set(inners.flatMap((inner) => inner.words ?? []));
  for (const use of uses) if (use.isEdit || !innerWords.has(use.path)) noteFile(use, shell);
  for (const { words, script, host, folder } of inners) {
    const inner: Shell = {
      ...subshellOf(shell),
      hosts: [...shell.hosts, ...namesOfHost(host)],
      folder: resolveIn(name === 'ssh' ? '.' : shell.folder, folder ?? '.'),
    };
    if (words) run(words, inner, input);
    if (script) visit(parse(script), inner, script === input ? undefined : input);
  }
}

/** Notes the files, and returns the text of a here-document or here-string. */
function noteRedirects(redirects: readonly Redirection[], shell: Shell): string | undefined {
  let input: string | undefined;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      input = redirect.body.text;
    } else if (redirect.target) {
      const [target = ''] = expandWord(redirect.target, shell.variables);
      const isDescriptor = redirect.operator.endsWith('&') && /^(?:\d+|-)$/.test(target);
      if (redirect.type === 'HereString') input = target;
      else if (!isDescriptor) noteFile({ path: target, isEdit: redirect.operator.includes('>') }, shell);
    }
  }
  return input;
}

function noteFile(use: FileUse, shell: Shell): void {
  if (use.path === '' || use.path === '-' || use.path === '/dev/null') return;
  const path = resolveIn(use.host ? '.' : shell.folder, use.path);
  shell.effects.files.push({ ...use, path, hosts: [...shell.hosts, ...namesOfHost(use.host)] });
}

function resolveIn(folder: string, path: string): string {
  const local = path.replace(/^(?:\$PWD|\$\{PWD\}|\$\(pwd\))(?=\/|$)/, '.');
  return /^(?:\/|~(?:\/|$))/.test(local) ? posix.normalize(local) : posix.join(folder, local);
}

/** `deploy@vps.example.com` may be known as `vps.example.com` or as `vps`. */
function namesOfHost(target: string | undefined): string[] {
  if (!target) return [];
  const name = fold(target.replace(/^\w+:\/\//, '').replace(/^.*@|:\d+$/g, ''));
  return /^[\d.]+$/.test(name) ? [name] : [name, name.split('.')[0] ?? name];
}
