import { join } from 'node:path';

const SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
};

export const gemini = {
  name: 'gemini',
  package: '@google/gemini-cli',
  version: '0.72.0',
  program: '@google/gemini-cli/bundle/gemini.js',
  configure: ({ root, url }) => ({
    env: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: url, GEMINI_TELEMETRY_ENABLED: 'false' },
    files: {
      '.gemini/settings.json': JSON.stringify(SETTINGS),
      '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }),
    },
  }),
  httpEntry: (httpUrl, headers) => ({
    '.gemini/settings.json': JSON.stringify({ mcpServers: { ctxstore: { httpUrl, headers } } }),
  }),
  /** Without a prompt it is interactive. */
  args: (prompt, { resume }) => [
    ...['-m', 'gemini-2.5-pro', '--approval-mode', 'yolo'],
    ...(resume ? ['-r', 'latest'] : []),
    ...(prompt ? ['-p', prompt] : []),
  ],
  kindOf({ body: { tools = [], systemInstruction = '' } }) {
    const names = tools.flatMap((each) => each.functionDeclarations ?? []).map(({ name }) => name);
    if (names.length === 0) return JSON.stringify(systemInstruction).includes('state_snapshot') ? 'compaction' : 'side';
    return names.includes('complete_task') ? 'subagent' : 'main';
  },
  toolCall({ shell, write, tool, args, subagent, text }, root, kind) {
    if (shell) return { name: 'run_shell_command', args: { command: shell } };
    if (write) return { name: 'write_file', args: { file_path: join(root, write), content: 'new\n' } };
    if (tool) return { name: `mcp_ctxstore_${tool}`, args };
    if (subagent) return { name: 'invoke_agent', args: { agent_name: 'generalist', prompt: subagent } };
    return kind === 'subagent' && { name: 'complete_task', args: { result: { response: text } } };
  },
  wantsJson: ({ url }) => !url.includes('streamGenerate'),
  events({ text, call, isFull }) {
    const content = { role: 'model', parts: [call ? { functionCall: call } : { text }] };
    const promptTokenCount = isFull ? 900_000 : 100;
    const usageMetadata = { promptTokenCount, candidatesTokenCount: 10, totalTokenCount: promptTokenCount + 10 };
    return [{ candidates: [{ content, finishReason: 'STOP', index: 0 }], usageMetadata }];
  },
};
