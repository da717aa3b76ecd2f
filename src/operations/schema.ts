import { z } from 'zod';
import type { Operation } from './operation.ts';

/** The small part of JSON Schema that arguments use. */
export interface Schema {
  readonly type?: string;
  readonly description?: string;
  readonly enum?: readonly string[];
  readonly items?: Schema;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  /** On a list whose items may hold commas, so that a single string is one item. */
  readonly phrases?: boolean;
  /** On a flag whose value is stored: what `--no-NAME` means. */
  readonly negation?: string;
  /** What the flag means when it is given with no value. */
  readonly bareFlag?: string;
}

const schemas = new WeakMap<z.ZodType, Schema>();

/** Every argument of the operation, as a command takes them. */
export function schemaOf({ input }: Operation): Schema {
  const schema = schemas.get(input) ?? (z.toJSONSchema(input, { io: 'input' }) as Schema);
  schemas.set(input, schema);
  return schema;
}

export function withoutArguments(schema: Schema, names: readonly string[] = []): Schema {
  const kept = Object.entries(schema.properties ?? {}).filter(([name]) => !names.includes(name));
  return { ...schema, properties: Object.fromEntries(kept) };
}

/** An optional list of names. One string is split at its commas. */
export function names(description: string): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return z.array(z.string()).optional().describe(description);
}

/** An optional list of phrases or commands. One string is one item. */
export function phrases(description: string): z.ZodOptional<z.ZodArray<z.ZodString>> {
  return z.array(z.string()).optional().meta({ description, phrases: true });
}

export function text(description: string): z.ZodOptional<z.ZodString> {
  return z.string().optional().describe(description);
}

export function flag(description: string): z.ZodOptional<z.ZodBoolean> {
  return z.boolean().optional().describe(description);
}

/** The argument of each operation that can cover several projects. */
export const allProjects = flag('In every project that this machine has opened');

export function count(description: string): z.ZodOptional<z.ZodNumber> {
  return z.number().int().min(0).optional().describe(description);
}
