import { Command as Commander } from 'commander';
import { StoreError } from '../model/errors.ts';
import { findNearest } from '../model/suggest.ts';
import { VERSION } from '../model/version.ts';
import { dispatch } from '../operations/dispatch.ts';
import { OpenStore } from '../operations/open-store.ts';
import type { Command, Operation } from '../operations/operation.ts';
import { Session } from '../operations/session.ts';
import { ALL_OPERATIONS } from '../toolsets/registry.ts';
import { examplesHelp, inputOf, parametersOf, placeRequest, wantsJson } from './flags.ts';
import type { Io } from './io.ts';
import { printAnswer } from './output.ts';
import { addServerCommands, type Servers } from './servers.ts';

const GROUPS: Record<string, string> = {
  task: 'Create, start, change, close and list tasks',
  decision: 'Save, change and list decisions',
  model: 'Search by meaning, and use a model of your own',
  export: 'Write the store out for other programs',
  wiki: 'Send records to a MediaWiki, and bring edits back',
};
const HELP_SECTIONS: Record<string, readonly string[]> = {
  'Daily work:': [
    'status',
    'context',
    'search',
    'show',
    'task',
    'decision',
    'topic',
    'vocab',
    'remove',
    'tidy',
    'check',
  ],
  'Setting up:': ['init', 'setup', 'import', 'export', 'wiki', 'model'],
  'Upkeep and recovery:': ['doctor', 'history', 'restore', 'resolve', 'impact', 'runbook', 'verify', 'approve'],
  'Teams of agents:': ['brief', 'report', 'wait'],
  'Serving:': ['mcp', 'ui', 'hook'],
};
const FIRST_STEPS = [
  'setup',
  'import .',
  'task add Move the blog behind the new proxy',
  'context renew the tls cert',
  'task list',
];

/** Deriving every command's flags would slow each start, so with `args` only the commands named there get theirs. */
export function buildProgram(
  io: Io,
  servers: Servers,
  setExitCode: (code: number) => void,
  args?: readonly string[],
): Commander {
  const program = new Commander('ctxstore')
    .description('Tasks and decisions as markdown, served to coding agents when they apply.')
    // Not -V, which would swallow a line such as `task log T1 ran nginx -V`.
    .version(VERSION, '--version')
    .option('--root <dir>', "The project's root, which holds .workgraph")
    .option('--json', 'Print the result as JSON')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    // Commander's errors are thrown on, so that every error is printed in one place and one way.
    .configureOutput({
      outputError: () => undefined,
      writeOut: (text) => io.stdout.write(text),
      writeErr: (text) => io.stderr.write(text),
    })
    .addHelpText(
      'after',
      `${examplesHelp(FIRST_STEPS)}\n\nA list is comma-separated, and replaces the old one. A text of - is read from\nstandard input, and every word after -- is text.`,
    )
    .exitOverride();
  for (const operation of ALL_OPERATIONS) {
    for (const command of operation.commands) {
      const added = addCommand(program, command);
      if (args && !args.includes(added.name())) continue;
      addParameters(added, operation, command, io, async (input) =>
        setExitCode(await runCommand(program, operation, command, input, io)),
      );
    }
  }
  addServerCommands(program, io, servers);
  for (const command of program.commands) {
    const [heading] = Object.entries(HELP_SECTIONS).find(([, names]) => names.includes(command.name())) ?? [];
    if (heading) command.helpGroup(heading);
  }
  program.commandsGroup('Help:').helpCommand(true);
  return program.on('command:*', refuseUnknownCommand(program));
}

function addCommand(program: Commander, command: Command): Commander {
  const [first = '', second] = command.name.split(' ');
  return (second ? groupOf(program, first).command(second) : program.command(first))
    .description(command.summary)
    .addHelpText('after', examplesHelp(command.examples));
}

function addParameters(
  added: Commander,
  operation: Operation,
  command: Command,
  io: Io,
  run: (input: object) => Promise<void>,
): void {
  const parameters = parametersOf(operation, command);
  // Among free words, as in `task log T1 ran df -h`, -h would print the help and lose the line.
  if (parameters.positionals.some(({ form, schema }) => form.variadic && schema.type === 'string'))
    added.helpOption('--help');
  for (const { form } of parameters.positionals) added.addArgument(form);
  for (const { form } of parameters.flags) added.addOption(form);
  added.action(() =>
    run(inputOf(operation, command, parameters, { words: added.processedArgs, options: added.opts() }, io)),
  );
}

function groupOf(program: Commander, name: string): Commander {
  const known = program.commands.find((each) => each.name() === name);
  if (known) return known;
  const members = ALL_OPERATIONS.flatMap((operation) => operation.commands).filter((each) =>
    each.name.startsWith(`${name} `),
  );
  const group = program
    .command(name)
    .description(GROUPS[name] ?? '')
    .addHelpText('after', examplesHelp(members.flatMap((each) => each.examples.slice(0, 1))));
  return group.on('command:*', refuseUnknownCommand(group));
}

/** People also put a real command at the wrong level, as in `task show` and `done`. */
function refuseUnknownCommand(group: Commander): (words: string[]) => never {
  return ([typed = '']) => {
    const own = group.commands.map((each) => each.name());
    const names = ALL_OPERATIONS.flatMap((operation) => operation.commands.map(({ name }) => name));
    const nearest = findNearest(typed, own);
    const elsewhere = names.filter((name) => name.split(' ').at(-1) === typed);
    const meant = nearest ? [nearest] : elsewhere.map((name) => `\`ctxstore ${name}\``);
    const next = meant.length > 0 ? `Did you mean ${meant.join(' or ')}?` : `Use one of ${own.join(', ')}.`;
    throw new StoreError('usage', `There is no command "${group.parent ? `${group.name()} ` : ''}${typed}".`, next);
  };
}

async function runCommand(
  program: Commander,
  operation: Operation,
  command: Command,
  input: object,
  io: Io,
): Promise<number> {
  const store = new OpenStore(placeRequest(program, io));
  const terminal = io.findTerminal();
  const session = new Session(store, { caller: 'person', terminal, operations: ALL_OPERATIONS });
  const answer = await dispatch(operation, input, session);
  terminal?.progress('');
  const exitCode = printAnswer(answer, command, wantsJson(program), io);
  await store.close();
  return exitCode;
}
