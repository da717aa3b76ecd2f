// Plays the ops requests as conversations through the built `ctxstore hook claude`, and compares all that ctxstore adds
// to a conversation with a rules file that holds every decision in force. docs/agents.md describes the method.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import fastGlob from 'fast-glob';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import matter from 'gray-matter';
import { BIN, ctxstore, env, hook, root } from './project.js';

const PROMPTS_PER_CONVERSATION = 10;
/** With the defaults, the whole cost must stay under the rules file's. */
const MOST_TOKEN_SHARE = 0.8;
const LEAST_DELIVERED = 0.7;
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const tokensOf = (text) => encode(text).length;

/** What a client puts into every request for this server: its tools and its instructions. */
async function serverTokens(flags) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'mcp', ...flags], cwd: root, env }),
  );
  const tools = (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    inputSchema,
  }));
  const instructions = client.getInstructions();
  await client.close();
  return tokensOf(JSON.stringify(tools)) + tokensOf(instructions);
}

/** Read from the files, not through ctxstore, so that the baseline owes nothing to what it is compared with. */
function readDecisionsInForce() {
  const decisions = fastGlob.sync('.workgraph/decisions/*.md', { cwd: root }).map((path) => {
    const { data, content } = matter(readFileSync(join(root, path), 'utf8'));
    return { ...data, id: /D\d+/.exec(path)[0], body: content.trim() };
  });
  const effective = decisions.filter(({ status }) => status !== 'proposed' && status !== 'rejected');
  const replaced = new Set(effective.flatMap(({ supersedes = [] }) => supersedes));
  return decisions.filter(({ id, status = 'active' }) => status === 'active' && !replaced.has(id));
}

/** The file is grouped by kind of request, so taking every nth one gives each conversation one of each kind. */
function readConversations() {
  const requests = readFileSync(join(root, 'queries.jsonl'), 'utf8').trim().split('\n').map(JSON.parse);
  const count = Math.ceil(requests.length / PROMPTS_PER_CONVERSATION);
  return Array.from({ length: count }, (_, first) => requests.filter((_request, index) => index % count === first));
}

function play(requests, session, decisions) {
  const send = (fields) => hook(session, fields);
  const said = [send({ hook_event_name: 'SessionStart', source: 'startup' })];
  const isDelivered = (id) => {
    const { body } = decisions.find((decision) => decision.id === id);
    return said.some((text) => text.includes(`\n[${id}] `) && text.includes(body));
  };
  const isNamed = (id) => said.some((text) => new RegExp(`(?:^\\[|^Maybe: |: | · )${id}\\b`, 'm').test(text));
  const turns = requests.map(({ kind, query, paths = [], relevant }) => {
    const edits = paths.map((path) => ({ tool_name: 'Edit', tool_input: { file_path: join(root, path) } }));
    const texts = [
      send({ hook_event_name: 'UserPromptSubmit', prompt: query }),
      ...edits.map((edit) => send({ hook_event_name: 'PreToolUse', ...edit })),
    ];
    said.push(...texts);
    return {
      kind,
      relevant: relevant.length,
      delivered: relevant.filter(isDelivered).length,
      named: relevant.filter(isNamed).length,
      hasNoDecision: !/^\[/m.test(texts.join('\n')),
    };
  });
  return { briefing: tokensOf(said[0]), later: sum(said.slice(1).map(tokensOf)), turns };
}

/** Returns the whole cost with `mcp --lean`, and the share of the relevant decisions that were delivered. */
function report(label) {
  const played = readConversations().map((requests, index) => play(requests, `${label} ${index}`, decisions));
  const turns = played.flatMap((conversation) => conversation.turns);
  const mean = (key) => Math.round(sum(played.map((conversation) => conversation[key])) / played.length);
  const total = (key, some = turns) => sum(some.map((turn) => Number(turn[key])));
  const share = (key) => `${total(key)} of ${total('relevant')}, ${(total(key) / total('relevant')).toFixed(2)}`;
  const cost = (server) => server + block + mean('briefing') + mean('later');
  console.log(`\n${label}: briefing ${mean('briefing')}, later hooks ${mean('later')} tokens a conversation`);
  console.log(
    `Whole cost: ${cost(lean)} with --lean, ${(cost(lean) / rulesFile).toFixed(2)} of the rules file; ${cost(plain)} without`,
  );
  console.log(`Relevant decisions: whole text ${share('delivered')}; at least the title ${share('named')}`);
  for (const kind of new Set(turns.map((turn) => turn.kind))) {
    const some = turns.filter((turn) => turn.kind === kind);
    const delivered = `${total('delivered', some)} of ${total('relevant', some)}`;
    console.log(
      `  ${kind.padEnd(12)} ${delivered.padEnd(9)} no decision at ${total('hasNoDecision', some)} of ${some.length} prompts`,
    );
  }
  return { tokens: cost(lean), delivered: total('delivered') / total('relevant') };
}

const decisions = readDecisionsInForce();
const rulesFile = tokensOf(decisions.map(({ title, body }) => `## ${title}\n${body}`).join('\n\n'));
const [lean, plain] = [await serverTokens(['--lean']), await serverTokens([])];
ctxstore(['setup', 'codex']);
const block = tokensOf(readFileSync(join(root, 'AGENTS.md'), 'utf8'));
console.log(`Rules file: ${rulesFile} tokens for ${decisions.length} decisions in force`);
console.log(`Tools and instructions: ${lean} with --lean, ${plain} without. Block: ${block}`);
const { tokens, delivered } = report('With the index');
writeFileSync(join(root, '.workgraph/config.yaml'), '\nbudgets: {index: 0}\n', { flag: 'a' });
report('With no index');
if (tokens / rulesFile > MOST_TOKEN_SHARE || delivered < LEAST_DELIVERED) {
  console.error(
    `Missed the target: at most ${MOST_TOKEN_SHARE} of the tokens, and at least ${LEAST_DELIVERED} delivered.`,
  );
  process.exitCode = 1;
}
