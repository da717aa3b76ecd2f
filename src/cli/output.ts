import type { StoreError } from '../model/errors.ts';
import { type Answer, withWarnings } from '../operations/dispatch.ts';
import type { Command } from '../operations/operation.ts';
import type { Io, OutputStream } from './io.ts';
import { coloured } from './terminal.ts';
import { asTree } from './tree.ts';
import { inCommandWords } from './wording.ts';

/** Prints an answer, and gives the exit code: 0 fine, 1 refused or problems found, 2 wrong usage. */
export function printAnswer(answer: Answer, command: Command, asJson: boolean, io: Io): number {
  if (answer.error) return printError(answer.error, withWarnings(answer), asJson, io);
  if (asJson) {
    printJson({ ...(answer.result as object), ...(answer.warnings.length > 0 && { warnings: answer.warnings }) }, io);
  } else if (command.rawOutput) {
    printLines(answer.text, io.stdout);
    printLines(coloured(withWarnings({ ...answer, text: '' }), io.stderr, io.env), io.stderr);
  } else {
    const text = inCommandWords(withWarnings(answer));
    printLines(coloured(command.layout === 'tree' ? asTree(text) : text, io.stdout, io.env), io.stdout);
  }
  return Number(answer.foundProblems);
}

export function printError({ code, message, next }: StoreError, text: string, asJson: boolean, io: Io): number {
  if (asJson) printJson({ error: { code, message, next } }, io);
  printLines(coloured(text, io.stderr, io.env), io.stderr);
  return code === 'usage' ? 2 : 1;
}

function printJson(value: object, io: Io): void {
  io.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}

function printLines(text: string, stream: OutputStream): void {
  if (text) stream.write(text.endsWith('\n') ? text : `${text}\n`);
}
