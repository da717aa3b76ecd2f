import type { Command } from 'commander';
import type { PlaceRequest } from '../store/place.ts';

export function placeRequest(program: Command): PlaceRequest {
  return { root: program.opts<{ root?: string }>().root, cwd: process.cwd(), env: process.env };
}

export function wantsJson(program: Command): boolean {
  return program.opts<{ json?: boolean }>().json === true;
}

export function examplesHelp(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ctxstore ${example}`).join('\n')}`;
}
