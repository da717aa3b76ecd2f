import type { z } from 'zod';
import { listed, oneLine } from '../answers/lines.ts';
import { toList, toPhrases } from '../markdown/lists.ts';
import { StoreError } from '../model/errors.ts';
import { findDecisionStatus, findTaskStatus } from '../model/statuses.ts';
import { findNearest } from '../model/suggest.ts';
import type { Operation } from './operation.ts';
import { type Schema, schemaOf, withoutArguments } from './schema.ts';
import type { Session } from './session.ts';

/** Clients add these to every call, so they draw no warning. */
const CLIENT_KEYS = /^(?:wait_for_previous|_.*)$/;
const OTHER_NAMES: Record<string, string> = {
  lifecycle: 'status',
  source_paths: 'sources',
  id: 'ids',
  task_id: 'id',
  decision_id: 'id',
};
const SPACED_IDS = /^(?:(?:[\w-]+:)?[TD]\d[\w.]*(?: +|$))+$/i;
const LIST_MARK = /^\s*(?:[-*]|\d+[.)])\s+/;
const MAX_SHOWN_VALUE_CHARACTERS = 60;

/** Validates arguments as models and people really send them. Unknown ones are dropped with a warning. */
export function readArguments(operation: Operation, given: unknown, session: Session): Record<string, unknown> {
  const schema = withoutArguments(schemaOf(operation), session.caller === 'agent' ? operation.tool?.omit : []);
  const values = coerce(given ?? {}, schema, session);
  const parsed = operation.input.safeParse(values, { reportInput: true });
  if (parsed.success) return parsed.data;
  const causes = parsed.error.issues.slice(0, 3).map(describeIssue).join(' ');
  const next =
    session.caller === 'agent' ? `${operation.name} takes: ${accepted(schema)}.` : 'Add --help to see examples.';
  throw new StoreError('usage', causes, next);
}

/** `outer` is the object that holds the value. */
function coerce(value: unknown, schema: Schema, session: Session, outer?: Schema): unknown {
  switch (schema.type) {
    case 'object':
      return coerceObject(fromJsonText(value), schema, session, outer);
    case 'array':
      return coerceList(fromJsonText(value), schema).map((item) => coerce(item, schema.items ?? {}, session, outer));
    case 'boolean':
      return (
        { true: true, yes: true, 1: true, false: false, no: false, 0: false }[String(value).toLowerCase()] ?? value
      );
    case 'integer':
    case 'number':
      return typeof value === 'string' && /^-?\d+(?:\.\d+)?$/.test(value.trim()) ? Number(value) : value;
    default:
      return coerceText(value, schema);
  }
}

function coerceObject(value: unknown, schema: Schema, session: Session, outer?: Schema): unknown {
  const { properties = {}, required = [] } = schema;
  // A bare string stands for an item's one required key, as in a list of titles.
  if (typeof value === 'string' && required[0]) return { [required[0]]: value };
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
  const values: Record<string, unknown> = {};
  const unknown: string[] = [];
  for (const [key, each] of meantEntries(value, session)) {
    const name = findArgumentName(key, properties);
    const property = name === undefined ? undefined : properties[name];
    if (name && property) values[name] = coerce(each, property, session, schema);
    else if (findArgumentName(key, outer?.properties ?? {})) throw misplacedError(key);
    else if (!CLIENT_KEYS.test(key)) unknown.push(key);
  }
  if (unknown.length > 0) session.warn(unknownArgumentsWarning(unknown, schema));
  return values;
}

/**
 * Some models fill every argument, with null or "" for those that they do not mean. A model that sends "" may also
 * send [] without meaning it, and that must not empty a record's lists.
 */
function meantEntries(value: object, session: Session): [string, unknown][] {
  const fillsAll = session.caller === 'agent' && Object.values(value).includes('');
  const isIdle = (each: unknown): boolean => each === '' || (fillsAll && Array.isArray(each) && each.length === 0);
  return Object.entries(value).filter(([, each]) => each !== null && each !== undefined && !isIdle(each));
}

/** Ignoring a `parent` inside a task would issue a wrong id, and an id can never be taken back. */
function misplacedError(key: string): StoreError {
  const next = 'Give it beside the list, once for all its items. Nothing was written.';
  return new StoreError('usage', `${key} is not a key of an item.`, next);
}

function findArgumentName(key: string, properties: Readonly<Record<string, Schema>>): string | undefined {
  const name = key.replace(/(?<=[a-z])(?=[A-Z])|-/g, '_').toLowerCase();
  return [name, OTHER_NAMES[name]].find((each) => each !== undefined && Object.hasOwn(properties, each));
}

function coerceList(value: unknown, schema: Schema): unknown[] {
  if (Array.isArray(value)) return value;
  if (typeof value !== 'string' || schema.items?.type === 'object') return [value];
  const lines = value.includes('\n') ? value.split('\n').map((line) => line.replace(LIST_MARK, '')) : [value];
  if (schema.phrases) return toPhrases(lines);
  return lines.flatMap(toList).flatMap((item) => (SPACED_IDS.test(item) ? item.split(/ +/) : item));
}

function coerceText(value: unknown, schema: Schema): unknown {
  // `skip_intake: false` says no to an argument that takes text.
  if (value === false) return undefined;
  if (typeof value === 'number') return String(value);
  if (Array.isArray(value) && value.every((line) => typeof line === 'string'))
    return coerceText(value.join('\n'), schema);
  if (typeof value !== 'string' || !schema.enum) return value;
  const word = value
    .trim()
    .toLowerCase()
    .replace(/[\s_]+/g, '-');
  const readings = [value, word, word.replace(/s$/, ''), findTaskStatus(value), findDecisionStatus(value)];
  return readings.find((reading) => reading !== undefined && schema.enum?.includes(reading)) ?? value;
}

function fromJsonText(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    // A glob such as {a,b}/*.ts starts the same way. ['a', 'b'] is a list as Python writes it.
    const items = /^\s*\[\s*'(.*)'\s*\]\s*$/s.exec(value)?.[1];
    return items === undefined ? value : items.split(/'\s*,\s*'/);
  }
}

function accepted(schema: Schema): string {
  return Object.keys(schema.properties ?? {}).join(', ');
}

function unknownArgumentsWarning(keys: readonly string[], schema: Schema): string {
  const [first = '', ...others] = keys;
  const nearest = others.length === 0 && findNearest(first, Object.keys(schema.properties ?? {}));
  const hint = nearest ? `Did you mean "${nearest}"?` : `Accepted: ${accepted(schema)}.`;
  const names = listed(keys.map((key) => `"${oneLine(key, MAX_SHOWN_VALUE_CHARACTERS)}"`));
  return `Ignored the unknown argument${others.length > 0 ? 's' : ''} ${names}. ${hint}`;
}

function describeIssue(issue: z.core.$ZodIssue): string {
  // An item of a plain list is known by its value, and one of a list of objects by its place.
  const path = typeof issue.path.at(-1) === 'number' ? issue.path.slice(0, -1) : issue.path;
  const name = path.join('.') || 'The arguments';
  if (issue.input === undefined) return `${name} is required.`;
  const value = oneLine(JSON.stringify(issue.input), MAX_SHOWN_VALUE_CHARACTERS);
  if (issue.code === 'invalid_value') return `${name} cannot be ${value}: use one of ${issue.values.join(', ')}.`;
  if (issue.code === 'invalid_type') return `${name} must be of type ${issue.expected}, not ${value}.`;
  if (issue.code === 'too_small' && issue.origin !== 'number') return `${name} cannot be empty.`;
  if (issue.code === 'too_small')
    return `${name} must be ${issue.inclusive ? 'at least' : 'above'} ${issue.minimum}, not ${value}.`;
  if (issue.code === 'too_big') return `${name} is past its limit of ${issue.maximum}.`;
  return `${name} cannot be ${value}: ${issue.message}.`;
}
