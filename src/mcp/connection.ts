import type { Toolset } from '../model/config.ts';
import { OpenStore } from '../operations/open-store.ts';
import type { Session } from '../operations/session.ts';
import { type ToolProfile, toolDefinitions } from '../operations/tools/definitions.ts';
import { instructionsFor } from '../operations/tools/instructions.ts';
import type { PlaceRequest } from '../store/place.ts';
import { getPrompt, listPrompts } from './prompts.ts';
import type { Connection } from './protocol.ts';
import { listResources, listResourceTemplates, readResource } from './resources.ts';
import { callTool, enabledTools } from './tools.ts';

/** What the command line chose. */
export interface McpOptions {
  /** Besides those that the store's config turns on. */
  readonly toolsets: readonly Toolset[];
  readonly profile: ToolProfile;
}

export function connectionFor(
  session: Session,
  toolsets: readonly Toolset[],
  profile: ToolProfile = 'plain',
  clientName?: string,
): Connection {
  return {
    instructions: instructionsFor(profile, clientName),
    listTools: () => toolDefinitions(profile, enabledTools(session.place, toolsets)),
    callTool: (name, input = {}) => callTool(session, { toolsets, profile }, name, input),
    listResources: (cursor) => listResources(session.store, cursor),
    listResourceTemplates,
    readResource: (uri) => readResource(session, uri),
    listPrompts,
    getPrompt: (name) => getPrompt(session, name),
  };
}

/** Opens the store for a process that lives as long as its agent, often beside several others on a small machine. */
export function openStoreForServer(request: PlaceRequest): OpenStore {
  // V8 would grow its heap far past what a store needs. These save about a quarter of the memory, in the same time.
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
  return new OpenStore(request, { watch: true });
}
