import type { Operation, Tool } from '../operations/operation.ts';
import { type Schema, schemaOf, withoutArguments } from '../operations/schema.ts';
import type { ToolDefinition } from './sdk.ts';

export function toolDefinition(operation: Operation, tool: Tool): ToolDefinition {
  const schema = plainSchema(withoutArguments(schemaOf(operation), tool.omit), tool.explain ?? []);
  return {
    name: operation.name,
    description: tool.description,
    inputSchema: schema as ToolDefinition['inputSchema'],
    // Codex asks before every call unless these are explicitly false.
    annotations: {
      readOnlyHint: operation.effect === 'read',
      destructiveHint: operation.effect === 'destructive',
      openWorldHint: false,
    },
  };
}

/** Only the keywords that reach the model in every client, and only the descriptions worth their tokens. */
function plainSchema(schema: Schema, explained: readonly string[], name = ''): Schema {
  const { type, description, items, properties, required } = schema;
  const plainProperties = Object.entries(properties ?? {}).map(([key, each]) => [
    key,
    plainSchema(each, explained, key),
  ]);
  return {
    type,
    ...(explained.includes(name) && { description }),
    ...(schema.enum && { enum: schema.enum }),
    ...(items && { items: plainSchema(items, explained) }),
    ...(properties && { properties: Object.fromEntries(plainProperties) }),
    ...(required?.length && { required }),
  };
}
