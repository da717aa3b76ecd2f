import { join } from 'node:path';
import { textAt } from '../model/json.ts';
import type { Place } from '../store/place.ts';
import { type Client, type Level, SERVER_COMMAND, STANDARD_REPLY, userHome } from './client.ts';

const CONFIG_FILES = ['opencode.json', 'opencode.jsonc'];

/** opencode has no command hooks. opencode-plugin.ts sends its events in the format of Claude Code. */
export const opencode: Client = {
  name: 'opencode',
  label: 'opencode',
  mcpName: 'opencode',
  folder,
  projectFiles: CONFIG_FILES,
  server: (place, level) => ({
    format: 'json',
    paths: [...(level === 'project' ? [place.checkout] : []), folder(place, level)].flatMap((each) =>
      CONFIG_FILES.map((name) => join(each, name)),
    ),
    key: 'mcp',
    entry: { type: 'local', command: [SERVER_COMMAND.command, ...SERVER_COMMAND.args], enabled: true },
  }),
  hooks: (place, level) => ({
    format: 'plugin',
    path: join(folder(place, level), 'plugins', 'ctxstore.js'),
    source: 'opencode-plugin.js',
  }),
  stepsAfterSetup: { project: 'restart it.', user: 'restart it.' },
  instructions: {
    find(level, { place, inRepository, firstPresent, within, read }) {
      if (level === 'user') {
        return firstPresent([join(folder(place, level), 'AGENTS.md'), join(userHome(place), '.claude', 'CLAUDE.md')]);
      }
      const byName = ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'].map((name) => within(inRepository.toReversed(), [name]));
      return byName.find((paths) => paths.some((path) => read(path) !== undefined)) ?? [];
    },
    newFile: 'AGENTS.md',
  },
  events: {
    SessionStart: { kind: 'start' },
    UserPromptSubmit: { kind: 'prompt' },
    PreToolUse: { kind: 'before-tool' },
    PostToolUse: { kind: 'after-tool' },
    Stop: { kind: 'turn-end' },
  },
  tools: { bash: 'shell', edit: 'edit', multiedit: 'edit', write: 'edit', apply_patch: 'patch', read: 'read' },
  mcpPrefix: 'ctxstore_',
  commandOutput: (event) => ({
    text: textAt(event, 'tool_response') ?? '',
    hasFailed: typeof event.exit_code === 'number' ? event.exit_code !== 0 : undefined,
  }),
  // The briefing is part of the system prompt, which is not saved with the session.
  isLostOnResume: (kind) => kind === 'start',
  reply: STANDARD_REPLY,
};

function folder(place: Place, level: Level): string {
  if (level === 'project') return join(place.checkout, '.opencode');
  return join(place.env.XDG_CONFIG_HOME || join(userHome(place), '.config'), 'opencode');
}
