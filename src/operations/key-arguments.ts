// The arguments that set a record's keys. They follow from the tables in `model/keys.ts`.
import { z } from 'zod';
import type { Scope } from '../model/ids.ts';
import { GUARDS, KEYS_BY_KIND, type KeySpec, type Kind, type RECORD_KEYS } from '../model/keys.ts';
import type { Keys } from '../model/records.ts';
import { flag, names, phrases, text } from './schema.ts';
import type { Session } from './session.ts';

const ARGUMENTS = {
  phrases,
  commands: phrases,
  words: names,
  names,
  hosts: names,
  globs: names,
  topics: names,
  ids: names,
  id: text,
  flag,
  guard: (help: string) =>
    z
      .enum([...GUARDS, 'off'])
      .optional()
      .describe(help),
};

type KeyArguments<Table> = {
  -readonly [Name in keyof Table as Table[Name] extends { help: string } ? Name : never]: Table[Name] extends KeySpec
    ? ReturnType<(typeof ARGUMENTS)[Table[Name]['type']]>
    : never;
};

/** One optional argument for each key that a caller may set. */
export function keyArguments<K extends Kind>(kind: K): KeyArguments<(typeof RECORD_KEYS)[K]> {
  const pairs = KEYS_BY_KIND[kind].flatMap(({ name, type, help, negation }) => {
    if (help === undefined) return [];
    const argument = ARGUMENTS[type](help);
    return [[name, negation ? argument.meta({ description: help, negation }) : argument]];
  });
  return Object.fromEntries(pairs);
}

/** Those arguments as front matter, unchecked. A key that was not given is `undefined`. */
export function keysFromArguments(kind: Kind, input: object): Keys {
  return Object.fromEntries(KEYS_BY_KIND[kind].map(({ name }) => [name, Reflect.get(input, name)]));
}

/** Agents name files by absolute paths, which would match nothing in another checkout or on another host. */
export function fromProjectRoot({ place }: Session, paths: string[] | undefined, scope: Scope): string[] | undefined {
  if (scope === 'global') return paths;
  const prefix = `${place.checkout}/`;
  return paths?.map((path) => (path.startsWith(prefix) ? path.slice(prefix.length) || '**' : path));
}
