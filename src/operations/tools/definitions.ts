import type { Toolset } from '../../model/config.ts';
import { GATEWAYS } from '../../model/lean-tools.ts';
import type { Operation, Tool } from '../operation.ts';
import { type Schema, schemaOf, withoutArguments } from '../schema.ts';

/** `plain` has one tool for each operation. `lean` has a few tools that reach the same operations. */
export type ToolProfile = 'plain' | 'lean';
export type ToolOperation = Operation & { readonly tool: Tool };

/** A tool as MCP lists it. */
export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Schema;
  readonly annotations: Readonly<Record<'readOnlyHint' | 'destructiveHint' | 'openWorldHint', boolean>>;
}

/** Not an operation: through the read gateway, it gives the definitions that the lean profile leaves out. */
export const HELP = 'help';

const MAX_LISTED_CHOICES = 3;
const GATEWAY_INTROS = {
  read: `Read tasks, decisions and topics. ${HELP}(tool) explains any tool's arguments.`,
  write:
    'Save tasks, decisions and topics. Give a decision `when` (situations) and `asks` (what a person might type), in each language used; if a rule changed, save a new one with `supersedes`. `activate` starts a task; close it with `status` and `outcome`. Lists replace the old ones.',
};

/** Those of the operations that an agent can call while `toolsets` are on. */
export function toolsOf(operations: readonly Operation[], toolsets: readonly Toolset[]): ToolOperation[] {
  const on = ['core', ...toolsets];
  return operations.filter((each): each is ToolOperation => on.includes(each.tool?.toolset ?? ''));
}

/**
 * The gateway through which the lean profile reaches an operation. get_context stays a tool of its own because it is
 * called most, and so does an operation that removes, because people give permissions by tool.
 */
export function gatewayOf({ name, effect }: Operation): string | undefined {
  return name === 'get_context' || effect === 'destructive' ? undefined : GATEWAYS[effect];
}

export function toolDefinitions(profile: ToolProfile, operations: readonly ToolOperation[]): ToolDefinition[] {
  if (profile === 'plain') return operations.map(toolDefinition);
  const behind = (gateway: string | undefined): ToolOperation[] =>
    operations.filter((each) => gatewayOf(each) === gateway);
  return [
    ...behind(undefined).map(toolDefinition),
    gatewayDefinition('read', behind(GATEWAYS.read)),
    gatewayDefinition('write', behind(GATEWAYS.write)),
  ];
}

export function toolDefinition(operation: ToolOperation): ToolDefinition {
  const { name, effect, tool } = operation;
  const inputSchema = plainSchema(argumentsOf(operation), tool.describedArguments ?? []);
  return { name, description: tool.description, inputSchema, annotations: annotationsFor(effect) };
}

function gatewayDefinition(effect: keyof typeof GATEWAYS, operations: readonly ToolOperation[]): ToolDefinition {
  const signatures = operations.map((each) => `${each.name}(${argumentNames(argumentsOf(each))})`);
  return {
    name: GATEWAYS[effect],
    description: `${GATEWAY_INTROS[effect]} Tools(args): ${signatures.join(' ')}`,
    inputSchema: {
      type: 'object',
      properties: { tool: { type: 'string' }, args: { type: 'object' } },
      required: ['tool'],
    },
    annotations: annotationsFor(effect),
  };
}

/** Names are enough to call a tool: the dispatcher converts values to their types, and explains what it refuses. */
function argumentNames({ properties = {} }: Schema): string {
  return Object.entries(properties)
    .map(([name, { items, enum: choices = [] }]) => {
      if (items?.properties) return `${name}:[{${argumentNames(items)}}]`;
      return choices.length > 0 && choices.length <= MAX_LISTED_CHOICES ? `${name}:${choices.join('|')}` : name;
    })
    .join(' ');
}

function argumentsOf(operation: ToolOperation): Schema {
  return withoutArguments(schemaOf(operation), operation.tool.omit);
}

/** Codex asks before every call unless these are explicitly false. */
function annotationsFor(effect: Operation['effect']): ToolDefinition['annotations'] {
  return { readOnlyHint: effect === 'read', destructiveHint: effect === 'destructive', openWorldHint: false };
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
