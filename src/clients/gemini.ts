import { join } from 'node:path';
import { asObject, textAt, textsIn } from '../model/json.ts';
import type { Place } from '../store/place.ts';
import {
  type Client,
  HOOK_TIMEOUT_SECONDS,
  type InstructionSearch,
  LEVELS,
  type Level,
  SERVER_COMMAND,
  STANDARD_REPLY,
  userHome,
} from './client.ts';

/** Gemini CLI escapes these two characters in a hook's text, also inside commands and code. */
const ANGLE_BRACKETS = /[<>]/g;
const ESCAPING_NOTE = 'Any &lt; or &gt; above is an angle bracket in the original.';

export const gemini: Client = {
  name: 'gemini',
  label: 'Gemini CLI',
  mcpName: 'gemini-cli-mcp-client',
  folder,
  projectFiles: ['GEMINI.md'],
  server: (place, level) => ({
    format: 'json',
    paths: [settingsFile(place, level)],
    key: 'mcpServers',
    entry: SERVER_COMMAND,
  }),
  hooks: (place, level) => ({
    format: 'json',
    path: settingsFile(place, level),
    isRootOnly: level === 'project',
    handler: { name: 'ctxstore', timeout: HOOK_TIMEOUT_SECONDS * 1000 },
  }),
  stepsAfterSetup: {
    project: 'start it here and trust the folder. It warns once about the new hooks.',
    user: 'trust each folder that you work in. In the others it starts no server.',
  },
  instructions: {
    find: (level, search) =>
      search.within(level === 'user' ? [folder(search.place, level)] : search.inRepository, fileNames(search)),
    newFile: 'GEMINI.md',
    followsImports: true,
  },
  events: {
    SessionStart: { kind: 'start' },
    BeforeAgent: { kind: 'prompt' },
    BeforeTool: { kind: 'before-tool', tools: ['shell', 'edit', 'subagent'] },
    AfterTool: { kind: 'after-tool', tools: ['shell', 'edit', 'read', 'subagent'] },
    AfterAgent: { kind: 'turn-end' },
    // The automatic one is sent before every request to the model, whether or not anything is compressed.
    PreCompress: { kind: 'compaction', trigger: 'manual' },
  },
  tools: {
    run_shell_command: 'shell',
    replace: 'edit',
    write_file: 'edit',
    read_file: 'read',
    invoke_agent: 'subagent',
  },
  mcpPrefix: 'mcp_ctxstore_',
  commandOutput(event) {
    const text = textsIn(asObject(event.tool_response).llmContent).join('\n');
    return {
      text: text.replace(/^(?:Output: |<\/?untrusted_context>|Process Group PGID: .*)/gm, ''),
      hasFailed: /^Exit Code: [1-9]/m.test(text),
    };
  },
  // With -p, the briefing is put before the prompt.
  typedPrompt: (prompt) => prompt.replace(/<hook_context>[\s\S]*?<\/hook_context>/g, '').trim(),
  compactionMarker: '<state_snapshot>',
  agentText: (line) => (line.type === 'gemini' ? textAt(line, 'content') : undefined),
  // A resume drops each message that starts with a hook's text.
  isLostOnResume: (kind, prompt) => kind === 'start' || prompt.trimStart().startsWith('<hook_context>'),
  discardedStart: 'clear',
  subagents: { areUnnamed: true },
  reply: {
    ...STANDARD_REPLY,
    toolContextAt: 'after-tool',
    sizeOf: (text) => STANDARD_REPLY.sizeOf(text.replace(ANGLE_BRACKETS, '&lt;')),
    context: (name, text) =>
      STANDARD_REPLY.context(name, text.match(ANGLE_BRACKETS) ? `${text}\n${ESCAPING_NOTE}` : text),
    refusal: (_name, reason) => ({ decision: 'deny', reason }),
    subagentStart: (hookEventName, text, input) => ({
      hookSpecificOutput: {
        hookEventName,
        tool_input: { ...input, prompt: `${textAt(input, 'prompt') ?? ''}\n\n<hook_context>${text}</hook_context>` },
      },
    }),
  },
};

function folder(place: Place, level: Level): string {
  return join(level === 'project' ? place.checkout : place.env.GEMINI_CLI_HOME || userHome(place), '.gemini');
}

function settingsFile(place: Place, level: Level): string {
  return join(folder(place, level), 'settings.json');
}

/** The project's setting or else the user's, and always GEMINI.md. */
function fileNames({ place, jsonValue }: InstructionSearch): string[] {
  const names = LEVELS.map((level) =>
    [jsonValue(settingsFile(place, level), ['context', 'fileName'])].flat().filter((name) => typeof name === 'string'),
  );
  return [...(names.findLast((each) => each.length > 0) ?? []), 'GEMINI.md'];
}
