import type { StoreError } from '../model/errors.ts';
import type { Answer } from '../operations/dispatch.ts';
import { coloured } from './terminal.ts';

/** Prints an answer, and gives the exit code: 0 fine, 1 refused or problems found, 2 wrong usage. */
export function printAnswer(answer: Answer, asJson: boolean): number {
  if (answer.error) return printError(answer.error, answer.text, asJson);
  const warnings = answer.warnings.length > 0 ? { warnings: answer.warnings } : {};
  if (asJson) printJson({ ...(answer.result as object), ...warnings });
  else if (answer.text) process.stdout.write(`${coloured(answer.text, process.stdout)}\n`);
  return Number(answer.foundProblems);
}

export function printError({ code, message, next }: StoreError, text: string, asJson: boolean): number {
  if (asJson) printJson({ error: { code, message, next } });
  process.stderr.write(`${coloured(text, process.stderr)}\n`);
  return code === 'usage' ? 2 : 1;
}

function printJson(value: object): void {
  process.stdout.write(`${JSON.stringify(value, undefined, 2)}\n`);
}
