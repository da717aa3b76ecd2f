import type { z } from 'zod';
import type { Toolset } from '../model/config.ts';
import type { Session } from './session.ts';

/** One way to run an operation from the command line. Its flags are the operation's arguments, in kebab case. */
export interface Command {
  /** One or two words: `show`, `task start`. */
  readonly name: string;
  readonly summary: string;
  /** Arguments given by position. `name...` takes the remaining words, and a final `?` makes one optional. */
  readonly positional?: readonly string[];
  /** The arguments offered as flags. By default, all that are neither positional nor preset. */
  readonly flags?: readonly string[];
  /** Arguments that the command's name implies. */
  readonly preset?: Readonly<Record<string, unknown>>;
  /** A list of objects, of which the command gives one: that object's keys become arguments. */
  readonly itemOf?: string;
  /** Draws the answer's task lines as a tree. */
  readonly layout?: 'tree';
  /** The answer is a document for another program: it is never coloured, and warnings go to standard error. */
  readonly rawOutput?: true;
  /** Command lines without the leading `ctxstore`, shown in the help and the reference. */
  readonly examples: readonly string[];
}

export interface Tool {
  readonly toolset: 'core' | Toolset;
  /** Paid for in every conversation, so every word counts. */
  readonly description: string;
  /** Arguments that only the command line has. A tool call can neither see nor set them. */
  readonly omit?: readonly string[];
  /** Arguments whose descriptions the tool's schema carries. The others' are for the help and the reference alone. */
  readonly describedArguments?: readonly string[];
}

/** Something that a user can ask for, defined once. Tools, commands, help and the reference derive from it. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  /** The tool's name, where it has one. */
  readonly name: string;
  /** Flat, with no unions, so that each argument makes a flag and suits every client. Describe each one. */
  readonly input: Input;
  /** `destructive` is a write that takes something away. */
  readonly effect: 'read' | 'write' | 'destructive';
  /** `optional` runs where no store was found. By default the dispatcher refuses that, saying how to make one. */
  readonly store?: 'optional' | 'optional-with-all';
  /** False for a report, which must leave the store as it found it, even where a sync has left something to heal. */
  readonly heals?: false;
  /** Absent for what only a person may run. */
  readonly tool?: Tool;
  readonly commands: readonly Command[];
  /** Returns plain data, which is what `--json` prints and so a public interface: keep it small. */
  run(input: z.output<Input>, session: Session): Result | Promise<Result>;
  render(result: Result, session: Session): string | Promise<string>;
  /** True makes the command exit with 1 after printing its answer. */
  foundProblems?(result: Result): boolean;
}

export function defineOperation<Input extends z.ZodObject, Result>(
  operation: Operation<Input, Result>,
): Operation<Input, Result> {
  return operation;
}
