import type { Toolset } from '../model/config.ts';
import type { OpenStore } from '../operations/open-store.ts';
import { Session } from '../operations/session.ts';
import { type ToolProfile, toolDefinitions } from '../operations/tools/definitions.ts';
import { instructionsFor } from '../operations/tools/instructions.ts';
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

export function agentSession(store: OpenStore, { isRemote = false } = {}): Session {
  return new Session(store, { caller: 'agent', isRemote, operations: ALL_OPERATIONS });
}

/**
 * A server lives as long as its agent, often beside several others on a small machine. V8 would grow its heap far past
 * what a store needs, and these flags save about a quarter of the memory. Once a flag has changed, V8 rejects all saved
 * bytecode, so load what the start needs first.
 */
export function keepHeapSmall(): void {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--heap-growing-percent=20');
  // The compiler's own memory stays with the process. Less inlining needs less of it, and is no slower here.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // In so small a space, waking other threads takes longer than the collection.
  setFlagsFromString('--no-parallel-scavenge');
}
