import type { Command } from 'commander';
import { toList } from '../markdown/lists.ts';
import { TOOLSETS, type Toolset } from '../model/config.ts';
import { StoreError } from '../model/errors.ts';
import type { ToolProfile } from '../operations/tools/definitions.ts';
import type { PlaceRequest } from '../store/place.ts';
import { examplesHelp, placeRequest, wantsJson } from './flags.ts';
import type { Io } from './io.ts';

const DEFAULT_HTTP_PORT = 7437;
const MAX_PORT = 65_535;

/** The servers that commands start, each running until it is stopped. main.ts supplies them. */
export interface Servers {
  stdio(place: PlaceRequest, options: { toolsets: Toolset[]; profile: ToolProfile }): Promise<void>;
  http(
    place: PlaceRequest,
    options: {
      bind: string;
      port: number;
      allowedHosts: string[];
      toolsets: Toolset[];
      profile: ToolProfile;
      json: boolean;
    },
  ): Promise<void>;
  ui(place: PlaceRequest, options: { port?: number; json: boolean }): Promise<void>;
}

interface McpFlags {
  readonly toolsets?: string;
  readonly lean?: boolean;
  readonly http?: boolean;
  readonly port?: number;
  readonly bind?: string;
  readonly allowHost?: string;
}

/** The commands that start a server or a hook, and so are not operations. */
export function addServerCommands(program: Command, io: Io, servers: Servers): void {
  program
    .command('mcp')
    .description('Serve the tools to an agent, over stdio or HTTP')
    .option('--lean', 'Reach the same operations through four tools, for fewer tokens')
    .option('--toolsets <list>', `Further toolsets to turn on (${TOOLSETS.join(', ')})`)
    .option('--http', 'Serve Streamable HTTP, with a bearer token')
    .option(
      '--port <number>',
      `With --http, the port; ${DEFAULT_HTTP_PORT} by default, and 0 for any free one`,
      readPort,
    )
    .option('--bind <address>', 'With --http, the address to listen on; 127.0.0.1 by default')
    .option('--allow-host <list>', 'With --http, further names under which clients reach it')
    .addHelpText('after', examplesHelp(['mcp --lean', 'mcp --toolsets thinking,team', 'mcp --http --port 7437']))
    .action((flags: McpFlags) => runMcp(program, io, servers, flags));
  program
    .command('ui')
    .description('Serve a read-only page that follows the store live')
    .option('--port <number>', 'The port on loopback; 0 for any free one', readPort)
    .addHelpText('after', examplesHelp(['ui', 'ui --port 8123']))
    .action(({ port }: { port?: number }) => servers.ui(placeRequest(program, io), { port, json: wantsJson(program) }));
  // bin/ctxstore.js runs hooks without loading the command line. This entry is for the help and the reference.
  program
    .command('hook')
    .description("Answer an agent's hook event, given on standard input")
    .argument('<client>', 'claude, codex, gemini or opencode')
    .addHelpText('after', examplesHelp(['hook claude < event.json']));
}

async function runMcp(
  program: Command,
  io: Io,
  servers: Servers,
  { http, port, bind, allowHost, ...flags }: McpFlags,
): Promise<void> {
  const toolsets = toList(flags.toolsets ?? []).map(readToolset);
  const profile = flags.lean ? 'lean' : 'plain';
  if (http) {
    const address = { bind: bind ?? '127.0.0.1', port: port ?? DEFAULT_HTTP_PORT };
    return servers.http(placeRequest(program, io), {
      ...address,
      allowedHosts: toList(allowHost ?? []),
      toolsets,
      profile,
      json: wantsJson(program),
    });
  }
  if ((port ?? bind ?? allowHost) !== undefined) {
    throw new StoreError('usage', '--port, --bind and --allow-host are for HTTP.', 'Add --http, or leave them out.');
  }
  return servers.stdio(placeRequest(program, io), { toolsets, profile });
}

function readToolset(typed: string): Toolset {
  const toolset = TOOLSETS.find((each) => each === typed.toLowerCase());
  if (!toolset) throw new StoreError('usage', `"${typed}" is not a toolset.`, `Use any of ${TOOLSETS.join(', ')}.`);
  return toolset;
}

function readPort(typed: string): number {
  if (/^\d+$/.test(typed) && Number(typed) <= MAX_PORT) return Number(typed);
  throw new StoreError('usage', `"${typed}" is not a port.`, `Use a number from 0 to ${MAX_PORT}.`);
}
