import { MAX_YAML_ALIASES, MAX_YAML_DEPTH } from '../model/limits.ts';

// Loaded on demand: most files have only plain values, which `values.ts` reads.
const yaml = (): typeof import('yaml') => require('yaml');

export type Reading =
  | { readonly value: unknown; readonly fault?: undefined }
  | { readonly value?: undefined; readonly fault: string; readonly isLimit?: boolean };

export const TOO_DEEP: Reading = { fault: `it nests deeper than ${MAX_YAML_DEPTH} levels`, isLimit: true };
const TOO_MANY_ALIASES: Reading = { fault: `it expands more than ${MAX_YAML_ALIASES} aliases`, isLimit: true };

/** Strict YAML in which every scalar is a string, so that `1.10`, `0123` and `no` stay as typed. */
export function readYaml(source: string): Reading {
  if (hasDeepBrackets(source)) return TOO_DEEP;
  try {
    const document = yaml().parseDocument(source, { schema: 'failsafe', prettyErrors: false, logLevel: 'error' });
    const [fault] = document.errors;
    if (fault) return fault.code === 'RESOURCE_EXHAUSTION' ? TOO_DEEP : { fault: `it is not YAML (${fault.message})` };
    const value: unknown = document.toJS({ maxAliasCount: MAX_YAML_ALIASES });
    return isDeeperThan(value, MAX_YAML_DEPTH) ? TOO_DEEP : { value };
  } catch (thrown) {
    if (thrown instanceof RangeError) return TOO_DEEP;
    const { message } = thrown as Error;
    return message.includes('Excessive alias') ? TOO_MANY_ALIASES : { fault: `it is not YAML (${message})` };
  }
}

export function isMap(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function hasDeepBrackets(source: string): boolean {
  if (!/.[[{]/s.test(source)) return false;
  let depth = 0;
  for (const [mark] of source.matchAll(/"(?:[^"\\\n]|\\.)*"?|[[\]{}]/g)) {
    if (mark === '[' || mark === '{') depth++;
    else if (mark === ']' || mark === '}') depth--;
    if (depth > MAX_YAML_DEPTH) return true;
  }
  return false;
}

/** It also ends on an alias that holds itself. */
function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isDeeperThan(inner, levels - 1));
}
