const config = ({ root, url }) => `model_provider = "mock"
check_for_update_on_startup = false
model_auto_compact_token_limit = 50000
# By default the first request waits only a second for the server, which a busy machine can miss.
mcp_optional_startup_grace_ms = 60000
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { plugins = false, remote_plugin = false, apps = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0

[projects."${root}"]
trust_level = "trusted"
`;

/** The model writes a script that calls tools, and sees what the script prints. */
const script = (input) => ({ type: 'custom_tool_call', namespace: 'functions', name: 'exec', input });
const printed = (tool, input) => script(`text(await tools.${tool}(${JSON.stringify(input)}))`);
const collaborate = (name, input) => ({
  type: 'function_call',
  namespace: 'collaboration',
  name,
  arguments: JSON.stringify(input),
});

export const codex = {
  name: 'codex',
  package: '@openai/codex',
  version: '0.177.3',
  program: '@openai/codex/bin/codex.js',
  configure: (scratch) => ({ env: { MOCK_KEY: 'dummy' }, files: { '.codex/config.toml': config(scratch) } }),
  httpEntry: (url) => ({
    '.codex/config.toml': `[mcp_servers.ctxstore]\nurl = "${url}"\nbearer_token_env_var = "CTXSTORE_TOKEN"\n`,
  }),
  args: (prompt, { resume, areHooksApproved = true }) => [
    ...['exec', '-s', 'workspace-write'],
    // Codex's documented flag for automation with one's own hooks. A person approves them in /hooks.
    ...(areHooksApproved ? ['--dangerously-bypass-hook-trust'] : []),
    ...(resume ? ['resume', '--last'] : []),
    prompt,
  ],
  /** A subagent runs in the background, so the step that starts one is followed by a step that waits for it. */
  expand: ({ as, ...step }) => (step.subagent ? [step, { wait: true, as }] : [{ ...step, as }]),
  kindOf({ body, headers }) {
    if (JSON.stringify(body.input.at(-1)).includes('CONTEXT CHECKPOINT COMPACTION')) return 'compaction';
    return headers['x-openai-subagent'] ? 'subagent' : 'main';
  },
  toolCall({ shell, write, tool, args, subagent, fork, wait, listTools }) {
    if (shell) return printed('exec_command', { cmd: shell, yield_time_ms: 30_000 });
    if (write) return printed('apply_patch', `*** Begin Patch\n*** Add File: ${write}\n+new\n*** End Patch`);
    if (tool) return printed(`mcp__ctxstore__${tool}`, args);
    if (listTools) return script('text(ALL_TOOLS.filter((tool) => tool.name.includes("ctxstore")))');
    if (wait) return collaborate('wait_agent', { timeout_ms: 300_000 });
    const task = { task_name: fork ? 'forked' : 'fresh', message: subagent, fork_turns: fork ? 'all' : 'none' };
    return subagent && collaborate('spawn_agent', task);
  },
  events({ text, call, isFull }, id) {
    const message = { type: 'message', role: 'assistant', id, content: [{ type: 'output_text', text }] };
    const input_tokens = isFull ? 90_000 : 100;
    const usage = { input_tokens, output_tokens: 10, total_tokens: input_tokens + 10 };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item: call ? { ...call, call_id: id } : message },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};
