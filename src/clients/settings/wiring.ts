import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { StoreError } from '../../model/errors.ts';
import type { Place } from '../../store/place.ts';
import type { Client, HookConfig, Level, ServerConfig } from '../client.ts';
import type { PendingFiles, Setting } from '../pending-files.ts';
import { hookEntries } from './hook-entries.ts';
import { JsonFile } from './json-file.ts';
import { tomlServer } from './toml-server.ts';

/** The build puts this line at the top of a plugin. */
const PLUGIN_MARK = '// Written by `ctxstore setup`';

export interface Wiring {
  readonly server: Setting;
  readonly hooks: Setting;
}

/** The settings that tell a client of the server and the hooks. */
export function wiringOf(place: Place, pending: PendingFiles, client: Client, level: Level): Wiring {
  return {
    server: serverSetting(pending, client.server(place, level)),
    hooks: hookSetting(pending, client, client.hooks(place, level)),
  };
}

function serverSetting(pending: PendingFiles, config: ServerConfig): Setting {
  if (config.format === 'toml') return tomlServer(pending, config.path);
  const { paths, key, entry } = config;
  const at = (path: string): Setting => jsonServer(pending, path, key, entry);
  if (paths.length === 1) return at(paths[0] ?? '');
  const present = paths.filter((path) => pending.has(path)).map(at);
  return present.find((setting) => setting.isWired()) ?? present[0] ?? at(paths[0] ?? '');
}

function hookSetting(pending: PendingFiles, client: Client, config: HookConfig): Setting {
  if (config.format === 'plugin') return pluginFile(pending, config.path, config.source);
  const at = (path: string): Setting => hookEntries(pending, path, client, config.handler);
  const shared = at(config.path);
  const local = config.localPath === undefined ? undefined : at(config.localPath);
  if (!local || !(local.isWired() || config.needsLocal)) return shared;
  if (local.isWired() && !shared.isWired()) return local;
  // The client runs a command once, even if both files name it.
  return {
    path: shared.path,
    isWired: shared.isWired,
    wire() {
      shared.wire();
      local.wire();
    },
    unwire() {
      shared.unwire();
      local.unwire();
    },
  };
}

function jsonServer(pending: PendingFiles, path: string, key: string, entry: object): Setting {
  const file = new JsonFile(pending, path);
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

/** `source` names a file that the build has compiled into dist/. */
function pluginFile(pending: PendingFiles, path: string, source: string): Setting {
  const isWired = (): boolean => pending.read(path)?.startsWith(PLUGIN_MARK) ?? false;
  return {
    path,
    isWired,
    wire() {
      if (pending.has(path) && !isWired()) {
        throw new StoreError('refused', `${path} was not written by setup.`, 'Rename or remove it, then try again.');
      }
      const packageFolder = dirname(createRequire(import.meta.url).resolve('ctxstore-mcp/package.json'));
      pending.write(path, readFileSync(join(packageFolder, 'dist', source), 'utf8'));
    },
    unwire() {
      if (isWired()) pending.write(path, undefined);
    },
  };
}
