import { CommanderError } from 'commander';
import { StoreError, toStoreError } from '../model/errors.ts';
import { errorText } from '../operations/dispatch.ts';
import type { Io } from './io.ts';
import { printError } from './output.ts';
import { buildProgram } from './program.ts';
import type { Servers } from './servers.ts';

/** Runs one command line, and gives its exit code. */
export async function runCli(args: readonly string[], io: Io, servers: Servers): Promise<number> {
  let exitCode = 0;
  const setExitCode = (code: number): void => {
    exitCode = code;
  };
  const program = buildProgram(io, servers, setExitCode, args);
  try {
    await program.parseAsync(withHelpAsFlag(args), { from: 'user' });
    return exitCode;
  } catch (thrown) {
    const report = (error: StoreError): number => printError(error, errorText(error), args.includes('--json'), io);
    return exitCodeAfter(thrown, report);
  }
}

/** Commander's own `help` reads one word, so `help task add` would describe `task`. */
function withHelpAsFlag(args: readonly string[]): readonly string[] {
  const [first = 'help', ...rest] = args;
  return first === 'help' && rest.length !== 1 ? [...rest, '--help'] : args;
}

function exitCodeAfter(thrown: unknown, report: (error: StoreError) => number): number {
  if (!(thrown instanceof CommanderError)) return report(toStoreError(thrown));
  // The help or the version has been printed.
  if (thrown.exitCode === 0) return 0;
  if (thrown.code === 'commander.help') return 2;
  const message = thrown.message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/(?<![.)])$/, '.');
  // Options have two dashes and no space, so any other word that starts with a dash is text, as in `task log T1 ran rm -rf build`.
  const next = /^Unknown option '(?:-[^-]|[^']* )/.test(message)
    ? 'If it is text, put -- before the text. Add --help to see the options.'
    : 'Add --help to see the usage and examples.';
  return report(new StoreError('usage', message, next));
}
