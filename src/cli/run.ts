import { CommanderError } from 'commander';
import { StoreError, systemCode, toStoreError } from '../model/errors.ts';
import { errorText } from '../operations/dispatch.ts';
import { printError } from './output.ts';
import { buildProgram } from './program.ts';
import type { Servers } from './servers.ts';

export async function runCli(args: readonly string[], servers: Servers): Promise<void> {
  // A reader such as `head`, or an agent that has gone, may close the pipe early. Writes under way still finish.
  process.stdout.on('error', (error) => {
    if (systemCode(error) !== 'EPIPE') throw error;
  });
  try {
    await buildProgram(servers).parseAsync(withHelpAsFlag(args), { from: 'user' });
  } catch (thrown) {
    process.exitCode = exitCodeAfter(thrown, args.includes('--json'));
  }
}

/** Commander's own `help` reads one word, so `help task add` would describe `task`. */
function withHelpAsFlag(args: readonly string[]): readonly string[] {
  const [first = 'help', ...rest] = args;
  return first === 'help' && rest.length !== 1 ? [...rest, '--help'] : args;
}

function exitCodeAfter(thrown: unknown, asJson: boolean): number {
  if (!(thrown instanceof CommanderError)) return report(toStoreError(thrown), asJson);
  // The help or the version has been printed.
  if (thrown.exitCode === 0) return 0;
  if (thrown.code === 'commander.help') return 2;
  const message = thrown.message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/(?<![.)])$/, '.');
  // Options have two dashes and no space, so any other such a word is text, as in `task log T1 ran rm -rf build`.
  const next = /^Unknown option '(?:-[^-]|[^']* )/.test(message)
    ? 'If it is text, put -- before the text. Add --help to see the options.'
    : 'Add --help to see the usage and examples.';
  return report(new StoreError('usage', message, next), asJson);
}

function report(error: StoreError, asJson: boolean): number {
  return printError(error, errorText(error), asJson);
}
