import type { StoreError } from '../model/errors.ts';
import { type Answer, withWarnings } from '../operations/dispatch.ts';
import type { Command } from '../operations/operation.ts';
import { coloured } from './terminal.ts';
import { asTree } from './tree.ts';
import { inCommandWords } from './wording.ts';

/** Prints an answer, and gives the exit code: 0 fine, 1 refused or problems found, 2 wrong usage. */
export function printAnswer(answer: Answer, command: Command, asJson: boolean): number {
  if (answer.error) return printError(answer.error, withWarnings(answer), asJson);
  if (asJson) {
    printJson({ ...(answer.result as object), ...(answer.warnings.length > 0 && { warnings: answer.warnings }) });
  } else if (command.rawOutput) {
    printLines(answer.text, process.stdout);
    printLines(coloured(withWarnings({ ...answer, text: '' }), process.stderr), process.stderr);
  } else {
    const text = inCommandWords(withWarnings(answer));
    printLines(coloured(command.layout === 'tree' ? asTree(text) : text, process.stdout), process.stdout);
  }
  return Number(answer.foundProblems);
}

export function printError({ code, message, next }: StoreError, text: string, asJson: boolean): number {
  if (asJson) printJson({ error: { code, message, next } });
  printLines(coloured(text, process.stderr), process.stderr);
  return code === 'usage' ? 2 : 1;
}

function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}

function printLines(text: string, stream: NodeJS.WriteStream): void {
  if (text) stream.write(text.endsWith('\n') ? text : `${text}\n`);
}
