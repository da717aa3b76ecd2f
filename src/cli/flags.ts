import { Argument, type Command as Commander, Option } from 'commander';
import { decode } from '../markdown/encoding.ts';
import { toList } from '../markdown/lists.ts';
import type { Command, Operation } from '../operations/operation.ts';
import { type Schema, schemaOf } from '../operations/schema.ts';
import type { PlaceRequest } from '../store/place.ts';
import type { Io } from './io.ts';

/** One of an operation's arguments, as a command takes it. */
export interface Parameter<Form> {
  readonly name: string;
  readonly schema: Schema;
  readonly form: Form;
}

export interface Parameters {
  readonly positionals: readonly Parameter<Argument>[];
  readonly flags: readonly Parameter<Option>[];
}

export function parametersOf(operation: Operation, command: Command): Parameters {
  const { [command.itemOf ?? '']: list, ...own } = schemaOf(operation).properties ?? {};
  const schemas: Record<string, Schema> = { ...list?.items?.properties, ...own };
  const positionals = (command.positional ?? []).map((spec) => {
    const name = spec.replace(/(?:\.\.\.)?\??$/, '');
    const schema = schemas[name] ?? {};
    const label = name + (spec.includes('...') ? '...' : '');
    return { name, schema, form: new Argument(spec.includes('?') ? `[${label}]` : `<${label}>`, describe(schema)) };
  });
  const isFree = (name: string): boolean =>
    !(name in (command.preset ?? {})) && !positionals.some((each) => each.name === name);
  const flags = (command.flags ?? Object.keys(schemas).filter(isFree)).flatMap((name) => {
    const schema = schemas[name] ?? {};
    const negated = schema.negation ? [new Option(`--no-${name}`, schema.negation)] : [];
    return [optionFor(name, schema), ...negated].map((form) => ({ name, schema, form }));
  });
  return { positionals, flags };
}

/** The operation's arguments, from what commander parsed. The dispatcher converts and checks them. */
export function inputOf(
  operation: Operation,
  command: Command,
  { positionals, flags }: Parameters,
  parsed: { readonly words: readonly unknown[]; readonly options: Record<string, unknown> },
  io: Io,
): Record<string, unknown> {
  const values = Object.fromEntries([
    ...positionals.map(({ name, schema }, at) => [name, readValue(parsed.words[at], schema, io)]),
    ...flags.map(({ name, schema, form }) => [name, readValue(parsed.options[form.attributeName()], schema, io)]),
  ]);
  if (!command.itemOf) return { ...values, ...command.preset };
  const itemKeys = schemaOf(operation).properties?.[command.itemOf]?.items?.properties ?? {};
  const where = (isInItem: boolean): object =>
    Object.fromEntries(Object.entries(values).filter(([name]) => name in itemKeys === isInItem));
  return { [command.itemOf]: [where(true)], ...where(false), ...command.preset };
}

function optionFor(name: string, schema: Schema): Option {
  const flag = `--${name.replaceAll('_', '-')}`;
  if (schema.type === 'boolean') return new Option(flag, describe(schema));
  if (schema.type !== 'array') {
    const label = schema.type === 'string' ? (schema.enum ? 'value' : 'text') : 'number';
    return new Option(schema.bareFlag ? `${flag} [${label}]` : `${flag} <${label}>`, describe(schema)).preset(
      schema.bareFlag,
    );
  }
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  return new Option(`${flag} <${schema.phrases ? 'text' : 'list'}>`, describe(schema)).argParser(collect);
}

function describe({ description = '', enum: values, items, phrases }: Schema): string {
  const choices = values ?? items?.enum;
  return `${description}${choices ? ` (${choices.join(', ')})` : ''}${phrases ? ' (repeatable)' : ''}`;
}

function readValue(parsed: unknown, schema: Schema, io: Io): unknown {
  if (!Array.isArray(parsed)) return parsed === '-' ? readInput(io) : parsed;
  if (schema.type !== 'array') return parsed.join(' ') === '-' ? readInput(io) : parsed.join(' ');
  return parsed.filter(Boolean).flatMap((each) => (schema.phrases ? each : toList(each)));
}

function readInput(io: Io): string {
  return decode(io.readStdin()).text;
}

export function placeRequest(program: Commander, { cwd, env }: Io): PlaceRequest {
  return { root: program.opts<{ root?: string }>().root, cwd, env };
}

export function wantsJson(program: Commander): boolean {
  return program.opts<{ json?: boolean }>().json === true;
}

export function examplesHelp(examples: readonly string[]): string {
  return `\nExamples:\n${examples.map((example) => `  ctxstore ${example}`).join('\n')}`;
}
