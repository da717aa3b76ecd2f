import { join } from 'node:path';
import { answerHook } from '../../src/hooks/run.ts';

const CLAUDE_EVENTS = { prompt: 'UserPromptSubmit', before: 'PreToolUse', after: 'PostToolUse', end: 'Stop' };
const GEMINI_EVENTS = { prompt: 'BeforeAgent', before: 'BeforeTool', after: 'AfterTool', end: 'AfterAgent' };

const patchOf = (path) => `*** Begin Patch\n*** Update File: ${path}\n@@\n-a\n+b\n*** End Patch`;

/** Each client's tool calls, as its documentation gives them. */
export const CALLS = {
  claude: {
    shell: (command) => ['Bash', { command, description: 'Run it' }],
    edit: (path, root) => ['Write', { file_path: join(root, path), content: 'b' }],
    own: (name, input) => [`mcp__ctxstore__${name}`, input],
    response: (text) => [{ type: 'text', text }],
    ran: (text, code) =>
      code
        ? ['PostToolUseFailure', { error: `Exit code ${code}\n${text}` }]
        : ['PostToolUse', { tool_response: { stdout: text } }],
  },
  codex: {
    shell: (command) => ['Bash', { command }],
    edit: (path) => ['apply_patch', { command: patchOf(path) }],
    ran: (text) => ['PostToolUse', { tool_response: text }],
    own: (name, input) => [`mcp__ctxstore__${name}`, input],
    response: (text) => ({ content: [{ type: 'text', text }] }),
  },
  gemini: {
    shell: (command) => ['run_shell_command', { command }],
    edit: (path) => ['replace', { file_path: path, old_string: 'a', new_string: 'b' }],
    own: (name, input) => [`mcp_ctxstore_${name}`, input],
    response: (text) => ({ llmContent: [{ text }], returnDisplay: text }),
    ran(text, code) {
      const llmContent = `<untrusted_context>\nOutput: ${text}\n${code ? `Exit Code: ${code}\n` : ''}Process Group PGID: 9\n</untrusted_context>`;
      return ['AfterTool', { tool_response: { llmContent } }];
    },
  },
  opencode: {
    shell: (command) => ['bash', { command }],
    edit: (path, root) => ['edit', { filePath: join(root, path), oldString: 'a', newString: 'b' }],
    own: (name, input) => [`ctxstore_${name}`, input],
    ran: (text, code) => ['PostToolUse', { tool_response: text, exit_code: code }],
    response: (text) => ({ content: [{ type: 'text', text }] }),
  },
};

export function readOutput(stdout) {
  const json = stdout === '' ? undefined : JSON.parse(stdout);
  const refusal = json?.hookSpecificOutput?.permissionDecisionReason ?? json?.reason;
  const text =
    refusal ?? json?.hookSpecificOutput.additionalContext ?? json?.hookSpecificOutput.tool_input.prompt ?? '';
  const ids = [...text.matchAll(/^\[([^\]\s]+)\]/gm)].map((match) => match[1]);
  return { stdout, json, text, ids, isRefused: refusal !== undefined };
}

/** Plays a client's side of one conversation, in this process. `fields` go into every event. */
export function conversation(project, client = 'claude', fields = {}) {
  const events = client === 'gemini' ? GEMINI_EVENTS : CLAUDE_EVENTS;
  const calls = CALLS[client];

  async function send(name, more = {}) {
    let stdout = '';
    const event = { session_id: 's1', transcript_path: null, cwd: project.root, hook_event_name: name };
    const input = JSON.stringify({ ...event, ...fields, ...more });
    const print = async (output) => {
      stdout += output;
    };
    await answerHook({ client, input, cwd: project.root, env: project.env, print });
    return readOutput(stdout);
  }

  /** Both events of a tool call, around `perform`. Gives whichever answer says something. */
  async function tool([tool_name, tool_input], perform = () => '') {
    const before = await send(events.before, { tool_name, tool_input });
    if (before.isRefused) return before;
    const after = await send(events.after, { tool_name, tool_input, tool_response: calls.response(await perform()) });
    return before.text ? before : after;
  }

  return {
    send,
    tool,
    start: (source = 'startup') => send('SessionStart', { source }),
    prompt: (prompt) => send(events.prompt, { prompt }),
    /** Ends the turn with the agent's last message. */
    answer: (text) => send(events.end, { [client === 'gemini' ? 'prompt_response' : 'last_assistant_message']: text }),
    shell: (command, perform) => tool(calls.shell(command), perform),
    /** The event after a command that printed `text` and ended with `code`. */
    output(command, text, code = 0) {
      const [[tool_name, tool_input], [name, result]] = [calls.shell(command), calls.ran(text, code)];
      return send(name, { tool_name, tool_input, ...result });
    },
    edit: (path, perform) => tool(calls.edit(path, project.root), perform),
    /** Calls one of our tools on a real connection, between its two events. */
    own: (server, name, input) => tool(calls.own(name, input), async () => (await server.call(name, input)).text),
  };
}
