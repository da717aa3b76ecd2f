import { readFileSync } from 'node:fs';
import { parseConfig } from '../markdown/config.ts';
import { decode } from '../markdown/encoding.ts';
import { TOOLSETS, type Toolset } from '../model/config.ts';
import { GATEWAYS, type NamedCall, unwrapToolCall } from '../model/lean-tools.ts';
import { dispatch, withWarnings } from '../operations/dispatch.ts';
import type { Session } from '../operations/session.ts';
import {
  gatewayOf,
  HELP,
  type ToolOperation,
  toolDefinition,
  toolDefinitions,
  toolsOf,
} from '../operations/tools/definitions.ts';
import { type Place, pathOf } from '../store/place.ts';
import { ALL_OPERATIONS } from '../toolsets/registry.ts';
import type { McpOptions } from './connection.ts';
import { INVALID_PARAMS, JsonRpcError, type ToolAnswer } from './protocol.ts';

/** An unknown tool is a protocol error, as the specification says. Every other mistake is an answer for the model. */
export async function callTool(
  session: Session,
  { profile, toolsets }: McpOptions,
  name: string,
  input: NamedCall['input'],
): Promise<ToolAnswer> {
  if (profile === 'lean' && Object.values<string>(GATEWAYS).includes(name)) {
    return callThroughGateway(session, toolsets, name, unwrapToolCall(name, input));
  }
  const operation = findTool(name);
  const gateway = operation && profile === 'lean' && gatewayOf(operation);
  if (operation && !gateway) return run(session, toolsets, operation, input);
  const names = toolDefinitions(profile, enabledTools(session.place, toolsets)).map((tool) => tool.name);
  const next = gateway ? `Call ${gateway} with tool "${name}".` : `The tools are: ${names.join(', ')}.`;
  throw new JsonRpcError(INVALID_PARAMS, `There is no tool ${JSON.stringify(name)}. ${next}`);
}

export function enabledTools(place: Place, fromCommandLine: readonly Toolset[]): ToolOperation[] {
  return toolsOf(ALL_OPERATIONS, enabledToolsets(place, fromCommandLine));
}

/** Reads the config file itself, because listing the tools must not wait for the store to be indexed. */
function enabledToolsets(place: Place, fromCommandLine: readonly Toolset[]): readonly Toolset[] {
  for (const key of ['config.yaml', 'config.yml']) {
    try {
      return [...fromCommandLine, ...parseConfig(key, decode(readFileSync(pathOf(place, key))).text).config.toolsets];
    } catch {
      // A missing file turns nothing on, and the first call reports an unreadable one.
    }
  }
  return fromCommandLine;
}

/** A gateway runs only operations of its own kind, so that permission to read never lets a call write. */
async function callThroughGateway(
  session: Session,
  toolsets: readonly Toolset[],
  gateway: string,
  { name, input }: NamedCall,
): Promise<ToolAnswer> {
  const available = (): ToolOperation[] => enabledTools(session.place, toolsets);
  if (name === HELP) return { text: helpText(available(), input.tool), isError: false };
  const operation = findTool(name);
  if (!operation) {
    const names = available().flatMap((each) => (gatewayOf(each) === gateway ? each.name : []));
    return refusal(`tool cannot be ${JSON.stringify(name)}: use one of ${names.join(', ')}.`);
  }
  const own = gatewayOf(operation);
  if (own !== gateway) {
    return refusal(`${gateway} does not run ${name}. Call ${own ? `${own} with tool "${name}"` : `the tool ${name}`}.`);
  }
  if ('args' in input) return refusal(`args must be an object that holds the arguments of ${name}. Nothing was done.`);
  return run(session, toolsets, operation, input);
}

async function run(
  session: Session,
  toolsets: readonly Toolset[],
  operation: ToolOperation,
  input: object,
): Promise<ToolAnswer> {
  const { toolset } = operation.tool;
  if (toolset !== 'core' && !enabledToolsets(session.place, toolsets).includes(toolset)) {
    const next = 'A person can turn it on with `toolsets` in .workgraph/config.yaml.';
    return refusal(`${operation.name} is in the toolset ${toolset}, which is off. ${next}`);
  }
  const answer = await dispatch(operation, input, session);
  return { text: withWarnings(answer), isError: answer.error !== undefined };
}

/** The whole definition of the tool that was asked for, or else each tool's description. */
function helpText(operations: readonly ToolOperation[], asked: unknown): string {
  const operation = operations.find((each) => each.name === asked);
  if (!operation) return operations.map(({ name, tool }) => `${name}: ${tool.description}`).join('\n');
  const { name, description, inputSchema } = toolDefinition(operation);
  return `${name}: ${description}\n${JSON.stringify(inputSchema)}`;
}

function findTool(name: string): ToolOperation | undefined {
  return toolsOf(ALL_OPERATIONS, TOOLSETS).find((each) => each.name === name);
}

function refusal(text: string): ToolAnswer {
  return { text, isError: true };
}
