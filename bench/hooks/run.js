// Plays the ops requests as conversations through the built `ctxstore hook claude`, and compares what the hooks inject
// with a rules file that holds every decision in force. docs/agents.md describes the method.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastGlob from 'fast-glob';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import matter from 'gray-matter';

const PROMPTS_PER_CONVERSATION = 10;
const MOST_TOKEN_SHARE = 1 / 3;
const LEAST_DELIVERED = 0.7;
const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);

const scratch = mkdtempSync(join(tmpdir(), 'ctxstore-hooks-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const root = join(scratch, 'ops');
cpSync(fromRoot('fixtures/ops'), root, { recursive: true });

function ctxstore(args, input) {
  const options = { cwd: root, env: { HOME: join(scratch, 'home'), CTXSTORE_HOST: 'mac' }, input, encoding: 'utf8' };
  return execFileSync(process.execPath, [fromRoot('bin/ctxstore.js'), ...args], options);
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
  const send = (fields) => {
    const output = ctxstore(['hook', 'claude'], JSON.stringify({ session_id: `s${session}`, cwd: root, ...fields }));
    return output === '' ? '' : JSON.parse(output).hookSpecificOutput.additionalContext;
  };
  const said = [send({ hook_event_name: 'SessionStart', source: 'startup' })];
  const isDelivered = (id) => {
    const { body } = decisions.find((decision) => decision.id === id);
    return said.some((text) => text.includes(`\n[${id}] `) && text.includes(body));
  };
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
      isSilent: !texts.join(''),
    };
  });
  return { tokens: sum(said.map((text) => encode(text).length)), turns };
}

const decisions = readDecisionsInForce();
const rulesTokens = encode(decisions.map(({ title, body }) => `## ${title}\n${body}`).join('\n\n')).length;
const played = readConversations().map((requests, index) => play(requests, index, decisions));
const turns = played.flatMap((conversation) => conversation.turns);
const tokens = played.map((conversation) => conversation.tokens);
const meanTokens = sum(tokens) / played.length;
const deliveredIn = (some) => [sum(some.map((turn) => turn.delivered)), sum(some.map((turn) => turn.relevant))];
const [delivered, relevant] = deliveredIn(turns);

console.log(
  `${played.length} conversations of ${PROMPTS_PER_CONVERSATION} prompts, ${decisions.length} decisions in force`,
);
console.log(`Rules file: ${rulesTokens} tokens`);
console.log(
  `Hooks: ${Math.round(meanTokens)} tokens a conversation (${Math.min(...tokens)} to ${Math.max(...tokens)}),`,
  `${(meanTokens / rulesTokens).toFixed(2)} of the rules file`,
);
console.log(`Relevant decisions delivered: ${delivered} of ${relevant}, ${(delivered / relevant).toFixed(2)}`);
for (const kind of new Set(turns.map((turn) => turn.kind))) {
  const some = turns.filter((turn) => turn.kind === kind);
  const silent = some.filter((turn) => turn.isSilent).length;
  console.log(
    `  ${kind.padEnd(12)} ${deliveredIn(some).join(' of ').padEnd(9)} silent at ${silent} of ${some.length} prompts`,
  );
}
if (meanTokens / rulesTokens > MOST_TOKEN_SHARE || delivered / relevant < LEAST_DELIVERED) {
  console.error(`Missed the target: at most a third of the tokens, and at least ${LEAST_DELIVERED} delivered.`);
  process.exitCode = 1;
}
