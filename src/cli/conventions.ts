import type { Command } from 'commander';
import type { PlaceRequest } from '../store/place.ts';
import type { Io } from './io.ts';

export function placeRequest(program: Command, { cwd, env }: Io): PlaceRequest {
  return { root: program.opts<{ root?: string }>().root, cwd, env };
}

export function wantsJson(program: Command): boolean {
  return program.opts<{ json?: boolean }>().json === true;
}

export function examplesHelp(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ctxstore ${example}`).join('\n')}`;
}
