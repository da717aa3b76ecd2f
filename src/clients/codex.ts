import { join } from 'node:path';
import { asObject, textAt, textOfParts } from '../model/json.ts';
import type { Place } from '../store/place.ts';
import { type Client, HOOK_TIMEOUT_SECONDS, type Level, STANDARD_REPLY, userHome } from './client.ts';

const APPROVE_HOOKS = 'approve the ctxstore hooks in /hooks. Until then it skips them.';

export const codex: Client = {
  name: 'codex',
  label: 'Codex',
  mcpName: 'codex-mcp-client',
  repeatsServerInstructions: true,
  folder,
  projectFiles: [],
  server: (place, level) => ({ format: 'toml', path: join(folder(place, level), 'config.toml') }),
  hooks: (place, level) => ({
    format: 'json',
    path: join(folder(place, level), 'hooks.json'),
    handler: { timeout: HOOK_TIMEOUT_SECONDS },
  }),
  stepsAfterSetup: { project: `start it here and trust the project, then ${APPROVE_HOOKS}`, user: APPROVE_HOOKS },
  instructions: {
    find: (level, { place, inRepository, firstPresent, within }) =>
      (level === 'user' ? [folder(place, level)] : inRepository).flatMap((each) =>
        firstPresent(within([each], ['AGENTS.override.md', 'AGENTS.md'])),
      ),
    newFile: 'AGENTS.md',
    limit: { bytes: 32 * 1024, setting: 'project_doc_max_bytes' },
  },
  events: {
    SessionStart: { kind: 'start' },
    SubagentStart: { kind: 'start' },
    UserPromptSubmit: { kind: 'prompt' },
    PreToolUse: { kind: 'before-tool', tools: ['shell', 'patch', 'subagent'] },
    PostToolUse: { kind: 'after-tool', tools: ['shell', 'patch'] },
    Stop: { kind: 'turn-end' },
  },
  tools: { Bash: 'shell', apply_patch: 'patch', spawn_agent: 'subagent', collaborationspawn_agent: 'subagent' },
  mcpPrefix: 'mcp__ctxstore__',
  commandOutput: (event) => ({ text: textAt(event, 'tool_response') ?? '', hasFailed: undefined }),
  hidesWriteAnswers: true,
  agentText({ payload }) {
    const { role, content } = asObject(payload);
    return role === 'assistant' ? textOfParts(content) : undefined;
  },
  // `task_name` marks the version of the tool in which a fork is the default.
  subagents: { isFork: (input) => (input.fork_turns ?? ('task_name' in input ? 'all' : 'none')) === 'all' },
  reply: STANDARD_REPLY,
};

function folder(place: Place, level: Level): string {
  return level === 'project' ? join(place.checkout, '.codex') : place.env.CODEX_HOME || join(userHome(place), '.codex');
}
