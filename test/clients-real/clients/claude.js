import { join } from 'node:path';

const ALLOWED = 'Bash,Edit,Write,Read,Agent,mcp__ctxstore__*';
const SUBAGENT_MARK = 'Subtask:';

export const claude = {
  name: 'claude',
  package: '@anthropic-ai/claude-code',
  version: '2.1.358',
  program: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  configure: ({ url }) => ({
    env: {
      ANTHROPIC_API_KEY: 'dummy',
      ANTHROPIC_BASE_URL: url,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      MCP_TIMEOUT: '120000',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    files: {},
  }),
  httpEntry: (url, headers) => ({
    '.mcp.json': JSON.stringify({ mcpServers: { ctxstore: { type: 'http', url, headers } } }),
  }),
  args: (prompt, { resume, fork }) => [
    ...['-p', prompt, '--permission-mode', 'default', '--allowedTools', ALLOWED],
    ...(resume ? ['-c'] : []),
    ...(fork ? ['--fork-session'] : []),
  ],
  kindOf({ body: { messages = [], tools = [] } }) {
    if (JSON.stringify(messages.slice(-2)).includes('Respond with TEXT ONLY')) return 'compaction';
    if (tools.length === 0) return 'side';
    return JSON.stringify(messages[0]).includes(SUBAGENT_MARK) ? 'subagent' : 'main';
  },
  toolCall({ shell, write, tool, args, subagent }, root) {
    if (shell) return { name: 'Bash', input: { command: shell } };
    if (write) return { name: 'Write', input: { file_path: join(root, write), content: 'new\n' } };
    if (tool) return { name: `mcp__ctxstore__${tool}`, input: args };
    const task = { description: 'Help', subagent_type: 'general-purpose', run_in_background: false };
    return subagent && { name: 'Agent', input: { ...task, prompt: `${SUBAGENT_MARK} ${subagent}` } };
  },
  events({ text, call, isFull }, id) {
    const usage = { input_tokens: isFull ? 990_000 : 100, output_tokens: 10 };
    const [content_block, delta] = call
      ? [
          { type: 'tool_use', id: `toolu_${id}`, name: call.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ];
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'mock', content: [], usage } },
      { type: 'content_block_start', index: 0, content_block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};
