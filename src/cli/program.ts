import { Command as Commander } from 'commander';
import { VERSION } from '../model/version.ts';
import { dispatch } from '../operations/dispatch.ts';
import { OPERATIONS } from '../operations/list.ts';
import { OpenStore } from '../operations/open-store.ts';
import type { Command, Operation } from '../operations/operation.ts';
import { Session } from '../operations/session.ts';
import { examplesHelp, placeRequest, wantsJson } from './conventions.ts';
import { inputOf, parametersOf } from './flags.ts';
import { printAnswer } from './output.ts';
import { addServerCommands, type Servers } from './servers.ts';
import { findTerminal } from './terminal.ts';

const GROUPS: Record<string, string> = {
  task: 'Create, start, change, close and list tasks',
  decision: 'Save, change and list decisions',
  export: 'Write the store out for other programs',
};
const FIRST_STEPS = [
  'init',
  'setup',
  'task add Move the blog behind the new proxy',
  'context renew the tls cert',
  'task list',
];

export function buildProgram(servers: Servers): Commander {
  const program = new Commander('ctxstore')
    .description('Tasks and decisions as markdown, served to coding agents when they apply.')
    .version(VERSION)
    .option('--root <dir>', "The project's root, which holds .workgraph")
    .option('--json', 'Print the result as JSON')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    // Commander's errors are thrown on, so that every error is printed in one place and one way.
    .configureOutput({ outputError: () => undefined })
    .addHelpText(
      'after',
      `${examplesHelp(FIRST_STEPS)}\n\nA list is comma-separated, and a text of - is read from standard input.`,
    )
    .exitOverride();
  for (const operation of OPERATIONS) {
    for (const command of operation.commands) addCommand(program, operation, command);
  }
  addServerCommands(program, servers);
  return program;
}

function addCommand(program: Commander, operation: Operation, command: Command): void {
  const [first = '', second] = command.name.split(' ');
  const parameters = parametersOf(operation, command);
  const added = (second ? groupOf(program, first).command(second) : program.command(first))
    .description(command.summary)
    .addHelpText('after', examplesHelp(command.examples));
  for (const { form } of parameters.positionals) added.addArgument(form);
  for (const { form } of parameters.flags) added.addOption(form);
  added.action(async () => {
    const input = inputOf(operation, command, parameters, { words: added.processedArgs, options: added.opts() });
    process.exitCode = await runCommand(program, operation, command, input);
  });
}

function groupOf(program: Commander, name: string): Commander {
  return program.commands.find((each) => each.name() === name) ?? program.command(name).description(GROUPS[name] ?? '');
}

async function runCommand(program: Commander, operation: Operation, command: Command, input: object): Promise<number> {
  const store = new OpenStore(placeRequest(program));
  const terminal = findTerminal();
  const answer = await dispatch(operation, input, new Session(store, { caller: 'person', terminal }));
  terminal?.progress('');
  const exitCode = printAnswer(answer, command, wantsJson(program));
  await store.close();
  return exitCode;
}
