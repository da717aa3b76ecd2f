import type { Toolset } from '../model/config.ts';
import { OpenStore } from '../operations/open-store.ts';
import { Session } from '../operations/session.ts';
import { type ToolProfile, toolDefinitions } from '../operations/tools/definitions.ts';
import { instructionsFor } from '../operations/tools/instructions.ts';
import type { PlaceRequest } from '../store/place.ts';
import { ALL_OPERATIONS } from '../toolsets/registry.ts';
import { getPrompt, listPrompts } from './prompts.ts';
import type { Connection, Generation, Sdk } from './protocol.ts';
import { listResources, listResourceTemplates, readResource } from './resources.ts';
import { callTool, enabledTools } from './tools.ts';

/** What the command line chose. */
export interface McpOptions {
  /** Besides those that the store's config turns on. */
  readonly toolsets: readonly Toolset[];
  readonly profile: ToolProfile;
}

/** Serves something else from a server's store, as hooks, and returns the way to stop. */
export type Companion = (store: OpenStore) => () => void;

export function connectionFor(
  session: Session,
  toolsets: readonly Toolset[],
  profile: ToolProfile = 'plain',
  clientName?: string,
): Connection {
  session.clientName ??= clientName;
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

/** Each SDK takes tens of milliseconds and several megabytes to load, and most processes need only one. */
export async function loadSdk(generation: Generation): Promise<Sdk> {
  return (generation === 'handshake' ? await import('./sdk-handshake.ts') : await import('./sdk-stateless.ts')).sdk;
}

export function agentSession(store: OpenStore): Session {
  return new Session(store, { caller: 'agent', operations: ALL_OPERATIONS });
}

/** Opens the store for a process that lives as long as its agent, often beside several others on a small machine. */
export function openStoreForServer(request: PlaceRequest): OpenStore {
  // V8 would grow its heap far past what a store needs. These save about a quarter of the memory, in the same time.
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
  return new OpenStore(request, { watch: true });
}
