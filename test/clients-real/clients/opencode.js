import { join } from 'node:path';

const SUBAGENT_MARK = 'Subtask:';

const config = (url) => ({
  autoupdate: false,
  share: 'disabled',
  enabled_providers: ['mock'],
  model: 'mock/m1',
  small_model: 'mock/m1',
  provider: {
    mock: {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
      models: { m1: { limit: { context: 100_000, output: 4000 } } },
    },
  },
});

export const opencode = {
  name: 'opencode',
  package: 'opencode-ai',
  version: '1.19.5',
  program: `opencode-linux-${process.arch}/bin/opencode`,
  configure: ({ url }) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      npm_config_offline: 'true',
    },
    files: { '.config/opencode/opencode.json': JSON.stringify(config(url)) },
  }),
  httpEntry: (url, headers) => ({
    'opencode.json': JSON.stringify({ mcp: { ctxstore: { type: 'remote', url, headers, oauth: false } } }),
  }),
  args: (prompt, { resume, fork }) => ['run', ...(resume ? ['-c'] : []), ...(fork ? ['--fork'] : []), prompt],
  kindOf({ text, body: { messages, tools = [] } }) {
    if (tools.length === 0) return text.includes('title generator') ? 'side' : 'compaction';
    return JSON.stringify(messages.find(({ role }) => role === 'user')).includes(SUBAGENT_MARK) ? 'subagent' : 'main';
  },
  toolCall({ shell, write, tool, args, subagent }, root) {
    if (shell) return { name: 'bash', input: { command: shell, description: 'Run it' } };
    if (write) return { name: 'write', input: { filePath: join(root, write), content: 'new\n' } };
    if (tool) return { name: `ctxstore_${tool}`, input: args };
    const task = { description: 'Help', prompt: `${SUBAGENT_MARK} ${subagent}`, subagent_type: 'general' };
    return subagent && { name: 'task', input: task };
  },
  events({ text, call, isFull }, id) {
    const chunk = (choice, rest) => ({
      id,
      object: 'chat.completion.chunk',
      choices: [{ index: 0, ...choice }],
      ...rest,
    });
    const toolCall = call && { name: call.name, arguments: JSON.stringify(call.input) };
    const delta = call ? { tool_calls: [{ index: 0, id, type: 'function', function: toolCall }] } : { content: text };
    const prompt_tokens = isFull ? 99_000 : 100;
    const usage = { prompt_tokens, completion_tokens: 10, total_tokens: prompt_tokens + 10 };
    return [
      chunk({ delta: { role: 'assistant', ...delta } }),
      chunk({ delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }, { usage }),
      '[DONE]',
    ];
  },
};
