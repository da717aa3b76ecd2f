import { join } from 'node:path';
import { StoreError } from '../../model/errors.ts';
import type { Place } from '../../store/place.ts';
import { type Client, configFolder, type Level, userHome } from '../clients.ts';
import type { Drafts } from '../drafts.ts';
import { pluginSource } from '../plugin-source.ts';
import { codexServer } from './codex-server.ts';
import { hookEntries } from './hook-entries.ts';
import { JsonFile } from './json.ts';
import type { Part } from './part.ts';

const PLUGIN_MARK = '// Written by `ctxstore setup`';

export interface Wiring {
  readonly server: Part;
  readonly hooks: Part;
}

/** How a client is told of the server and the hooks. No entry holds a path, since project files travel. */
export function wiringOf(place: Place, drafts: Drafts, client: Client, level: Level): Wiring {
  const folder = configFolder(place, client, level);
  const server = { command: 'ctxstore', args: ['mcp'] };
  switch (client) {
    case 'claude': {
      const userFile = join(place.env.CLAUDE_CONFIG_DIR || userHome(place), '.claude.json');
      const path = level === 'user' ? userFile : join(place.checkout, '.mcp.json');
      const local = hookEntries(drafts, join(folder, 'settings.local.json'), client);
      return {
        server: serverEntry(drafts, path, 'mcpServers', { type: 'stdio', ...server, alwaysLoad: true }),
        hooks: local.isWired() ? local : hookEntries(drafts, join(folder, 'settings.json'), client),
      };
    }
    case 'codex':
      return {
        server: codexServer(drafts, join(folder, 'config.toml')),
        hooks: hookEntries(drafts, join(folder, 'hooks.json'), client),
      };
    case 'gemini':
      return {
        server: serverEntry(drafts, join(folder, 'settings.json'), 'mcpServers', server),
        hooks: hookEntries(drafts, join(folder, 'settings.json'), client),
      };
    case 'opencode': {
      const entry = { type: 'local', command: ['ctxstore', 'mcp'], enabled: true };
      const folders = level === 'user' ? [folder] : [place.checkout, folder];
      const paths = folders.flatMap((each) => [join(each, 'opencode.json'), join(each, 'opencode.jsonc')]);
      const present = paths.filter((path) => drafts.has(path)).map((path) => serverEntry(drafts, path, 'mcp', entry));
      return {
        server:
          present.find((part) => part.isWired()) ?? present[0] ?? serverEntry(drafts, paths[0] ?? '', 'mcp', entry),
        hooks: pluginFile(drafts, join(folder, 'plugins', 'ctxstore.js')),
      };
    }
  }
}

function serverEntry(drafts: Drafts, path: string, key: string, entry: object): Part {
  const file = new JsonFile(drafts, path);
  const isWired = (): boolean => file.get([key, 'ctxstore']) !== undefined;
  return {
    path,
    isWired,
    wire() {
      if (!isWired()) file.add([key, 'ctxstore'], entry);
    },
    unwire: () => file.remove([key, 'ctxstore']),
  };
}

function pluginFile(drafts: Drafts, path: string): Part {
  const isWired = (): boolean => drafts.read(path)?.startsWith(PLUGIN_MARK) ?? false;
  return {
    path,
    isWired,
    wire() {
      if (drafts.has(path) && !isWired()) {
        throw new StoreError('refused', `${path} was not written by setup.`, 'Rename or remove it, then try again.');
      }
      drafts.write(path, pluginSource());
    },
    unwire() {
      if (isWired()) drafts.write(path, undefined);
    },
  };
}
