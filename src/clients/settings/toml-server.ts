import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { SERVER_COMMAND } from '../client.ts';
import { lineEndingOf, type PendingFiles, type Setting, unreadableError } from '../pending-files.ts';

const KEY = 'mcp_servers.ctxstore';
/** Codex hands a server few variables. It needs the same folders and host name as the hooks, and an endpoint's key. */
const FORWARDED = ['CTXSTORE_HOME', 'CTXSTORE_HOST', 'CTXSTORE_ROOT', 'CTXSTORE_MODEL_KEY'];
const BARE_HEADER = /^\[mcp_servers\]\n\n?/m;

interface CodexConfig {
  readonly mcp_servers?: { readonly ctxstore?: { readonly command?: string; readonly env_vars?: unknown[] } };
}

type Toml = typeof import('@rainbowatcher/toml-edit-js');

/** The package's main entry awaits at its top level, which a bundled script cannot. */
function loadToml(): Toml {
  const toml: Toml = require('@rainbowatcher/toml-edit-js/index');
  const wasm = createRequire(import.meta.url).resolve('@rainbowatcher/toml-edit-js/index_bg.wasm');
  toml.initSync({ module: readFileSync(wasm) });
  return toml;
}

/** The server's entry in Codex's config.toml. */
export function tomlServer(pending: PendingFiles, path: string): Setting {
  const toml = loadToml();
  const withToml = <Result>(use: (text: string) => Result): Result => {
    const text = pending.read(path) ?? '';
    try {
      return use(text);
    } catch (error) {
      const lines = String(error).trim().split('\n');
      const line = /at line (\d+)/.exec(lines[0] ?? '')?.[1];
      throw unreadableError(
        line ? `${path}:${line}` : path,
        `${line ? 'not valid TOML' : 'cannot edit it'} (${lines.at(-1)})`,
      );
    }
  };
  const findEntry = () => (pending.has(path) ? withToml<CodexConfig>(toml.parse).mcp_servers?.ctxstore : undefined);
  const set = (key: string, value: unknown): void =>
    withToml((text) => {
      const edited = toml.edit(text, key, value, { inline: false, finalNewline: text === '' || text.endsWith('\n') });
      // The library adds a header for the parent table, and writes only \n.
      const tidy = BARE_HEADER.test(text.replaceAll('\r', '')) ? edited : edited.replace(BARE_HEADER, '');
      pending.write(path, tidy.trim() === '' ? undefined : tidy.replace(/\r?\n/g, lineEndingOf(text)));
    });
  return {
    path,
    isWired: () => findEntry() !== undefined,
    wire() {
      const entry = findEntry();
      const present = Array.isArray(entry?.env_vars) ? entry.env_vars : [];
      const missing = FORWARDED.filter((name) => !present.includes(name));
      if (!entry) set(KEY, { ...SERVER_COMMAND, env_vars: FORWARDED });
      else if (entry.command && missing.length > 0) set(`${KEY}.env_vars`, [...present, ...missing]);
    },
    unwire() {
      if (findEntry()) set(KEY, undefined);
    },
  };
}
