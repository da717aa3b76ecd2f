import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { asObject, textAt, textOfParts } from '../model/json.ts';
import type { Place } from '../store/place.ts';
import {
  type Client,
  HOOK_TIMEOUT_SECONDS,
  type InstructionSearch,
  type Level,
  SERVER_COMMAND,
  STANDARD_REPLY,
  userHome,
} from './client.ts';

const OWN_FILES = ['CLAUDE.md', '.claude/CLAUDE.md'];

export const claude: Client = {
  name: 'claude',
  label: 'Claude Code',
  mcpName: 'claude-code',
  folder,
  projectFiles: ['CLAUDE.md', '.mcp.json'],
  server: (place, level) => ({
    format: 'json',
    paths: [
      level === 'user'
        ? join(place.env.CLAUDE_CONFIG_DIR || userHome(place), '.claude.json')
        : join(place.checkout, '.mcp.json'),
    ],
    key: 'mcpServers',
    entry: { type: 'stdio', ...SERVER_COMMAND, alwaysLoad: true },
  }),
  hooks: (place, level) => ({
    format: 'json',
    path: join(folder(place, level), 'settings.json'),
    localPath: join(folder(place, level), 'settings.local.json'),
    // Started in a subfolder, it loads only the local file, and only from the top of a git repository.
    needsLocal: level === 'project' && isGitRoot(place),
    isRootOnly: level === 'project' && !isGitRoot(place),
    handler: { timeout: HOOK_TIMEOUT_SECONDS },
  }),
  stepsAfterSetup: {
    project: 'start it here, trust the folder and approve the ctxstore server.',
    user: 'restart it.',
  },
  instructions: {
    find: findInstructions,
    newFile: 'CLAUDE.md',
    followsImports: true,
    // Older versions never load AGENTS.md, and newer ones stop as soon as there is a CLAUDE.md.
    bridge: {
      names: OWN_FILES,
      text: '<!-- Made by ctxstore setup, so that Claude Code loads AGENTS.md. -->\n@AGENTS.md\n',
    },
  },
  events: {
    SessionStart: { kind: 'start' },
    SubagentStart: { kind: 'start' },
    UserPromptSubmit: { kind: 'prompt' },
    PreToolUse: { kind: 'before-tool', tools: ['shell', 'edit', 'read', 'subagent'] },
    PostToolUse: { kind: 'after-tool', tools: ['shell', 'edit'] },
    PostToolUseFailure: { kind: 'after-tool', tools: ['shell'] },
    Stop: { kind: 'turn-end' },
  },
  tools: {
    Bash: 'shell',
    Edit: 'edit',
    MultiEdit: 'edit',
    Write: 'edit',
    NotebookEdit: 'edit',
    Read: 'read',
    Agent: 'subagent',
    Task: 'subagent',
  },
  mcpPrefix: 'mcp__ctxstore__',
  commandOutput(event) {
    const [error, response] = [textAt(event, 'error'), asObject(event.tool_response)];
    const text = error ?? [textAt(response, 'stdout') ?? [], textAt(response, 'stderr') ?? []].flat().join('\n');
    return { text, hasFailed: event.hook_event_name === 'PostToolUseFailure' };
  },
  agentText: (line) =>
    line.type === 'assistant' && !line.isSidechain ? textOfParts(asObject(line.message).content) : undefined,
  reply: STANDARD_REPLY,
};

function folder(place: Place, level: Level): string {
  if (level === 'project') return join(place.checkout, '.claude');
  return place.env.CLAUDE_CONFIG_DIR || join(userHome(place), '.claude');
}

function isGitRoot(place: Place): boolean {
  return existsSync(join(place.checkout, '.git'));
}

function findInstructions(level: Level, search: InstructionSearch): string[] {
  const { place, ancestors, inRepository, within, read } = search;
  const userFile = join(folder(place, 'user'), 'CLAUDE.md');
  // A rule with `paths` is loaded only when a matching file is read.
  const rules = search
    .markdownUnder(join(folder(place, level), 'rules'))
    .filter((path) => !/^paths:/m.test(/^---\r?\n[\s\S]*?\n---/.exec(read(path) ?? '')?.[0] ?? ''));
  if (level === 'user') return [userFile, ...rules];
  const hasOwnFile = within(ancestors, OWN_FILES).some((path) => path !== userFile && read(path) !== undefined);
  const files = hasOwnFile
    ? within(ancestors, [...OWN_FILES, 'CLAUDE.local.md'])
    : within(inRepository, ['AGENTS.md', 'CLAUDE.local.md']);
  return [...files, ...rules];
}
