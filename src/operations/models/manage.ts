// The commands that choose the user's models. They are a person's alone, so none of them is a tool.
import { z } from 'zod';
import { counted, listed } from '../../answers/lines.ts';
import { type ModelSettings, readModelSettings, writeModelSettings } from '../../inference/settings.ts';
import { StoreError, toStoreError } from '../../model/errors.ts';
import { isLoopbackHost } from '../../model/loopback.ts';
import type { Environment } from '../../store/place.ts';
import { errorText } from '../dispatch.ts';
import { defineOperation } from '../operation.ts';
import { text } from '../schema.ts';
import type { Session } from '../session.ts';

const INDEX_NEXT = 'Servers now embed their records in the background. `ctxstore model index` does it at once.';
const NO_MODEL_NEXT = 'Run `ctxstore model install`, or `ctxstore model use URL --embed NAME`.';
const STATUS_WAIT_MS = 15_000;

export const modelInstall = defineOperation({
  name: 'model_install',
  effect: 'write',
  store: 'optional',
  heals: false,
  input: z.object({
    source: text('A folder, or OWNER/NAME[@REVISION] on Hugging Face; by default a multilingual one'),
  }),
  commands: [
    {
      name: 'model install',
      summary: 'Install an embedding model, to search by meaning',
      positional: ['source?'],
      examples: ['model install', 'model install Xenova/all-MiniLM-L6-v2', 'model install ~/models/granite'],
    },
  ],
  async run({ source }, session) {
    const { installModel } = await import('../../inference/local/install.ts');
    const { name, weights, bytes } = await installModel(session.place, source, (step) => session.progress(step));
    return { name, weights, bytes };
  },
  render: ({ name, weights, bytes }) => `Installed ${name} (${weights}, ${Math.ceil(bytes / 1e6)} MB).\n${INDEX_NEXT}`,
});

export const modelUse = defineOperation({
  name: 'model_use',
  effect: 'write',
  store: 'optional',
  heals: false,
  input: z.object({
    url: z.string().describe('An OpenAI-compatible server. Its key, if any, is read from CTXSTORE_MODEL_KEY'),
    embed: text('Its model for search by meaning'),
    chat: text('Its model for `model suggest` and `model condense`'),
  }),
  commands: [
    {
      name: 'model use',
      summary: 'Use your own server, such as Ollama, for embeddings or chat',
      positional: ['url'],
      examples: ['model use http://localhost:11434 --embed granite-embedding:278m --chat qwen3:4b'],
    },
  ],
  async run({ embed, chat, ...input }, session) {
    const { listEndpointModels, readEndpointUrl } = await import('../../inference/endpoint.ts');
    const { home, env } = session.place;
    const url = readEndpointUrl(input.url);
    if (!embed && !chat) {
      const offered = await listEndpointModels(url, env);
      const next = `Add --embed NAME, --chat NAME or both. It offers ${listed(offered) || 'no model yet'}.`;
      throw new StoreError('usage', `Which model of ${url}?`, next);
    }
    const chosen = { ...(embed && { embed: { url, name: embed } }), ...(chat && { chat: { url, name: chat } }) };
    const settings = { ...readModelSettings(home), ...chosen };
    session.progress(`Trying ${url}…`);
    await tryEndpoints(chosen, env);
    writeModelSettings(home, settings);
    if (!isLoopbackHost(new URL(url).host)) session.warn(`Records and requests will be sent to ${url}.`);
    return chosen;
  },
  render: ({ embed, chat }) =>
    [
      ...(embed ? [`Embeddings: ${embed.name} at ${embed.url}.`, INDEX_NEXT] : []),
      ...(chat ? [`Chat: ${chat.name} at ${chat.url}. \`ctxstore model suggest\` and \`model condense\` use it.`] : []),
    ].join('\n'),
});

export const modelIndex = defineOperation({
  name: 'model_index',
  effect: 'read',
  input: z.object({}),
  commands: [{ name: 'model index', summary: 'Embed every record that has no vectors yet', examples: ['model index'] }],
  async run(_, session) {
    session.progress('Loading the model…');
    const index = await session.store.semantic.openIndex();
    if (!index) throw new StoreError('not-found', 'There is no embedding model.', NO_MODEL_NEXT);
    const added = index.counts.missing;
    await index.embedMissing(() => session.progress(`Embedded ${added - index.counts.missing} of ${added} records…`));
    if (index.saveFailure) throw toStoreError(index.saveFailure);
    return { records: index.counts.embedded, added };
  },
  render: ({ records, added }) => `${counted(records, 'record')} indexed, ${added} of them now.`,
});

export const modelStatus = defineOperation({
  name: 'model_status',
  effect: 'read',
  store: 'optional',
  heals: false,
  input: z.object({}),
  commands: [{ name: 'model status', summary: 'Show the models in use, and test them', examples: ['model status'] }],
  async run(_, session) {
    const { home, env } = session.place;
    const { installed, embed, chat } = readModelSettings(home);
    const embedding = embed ?? (installed && { name: installed.name, weights: installed.weights });
    return {
      embed: embedding && { ...embedding, ...(await outcomeOf(countVectors(session))) },
      chat: chat && { ...chat, ...(await outcomeOf(tryEndpoints({ chat }, env).then(() => ({})))) },
    };
  },
  render({ embed, chat }) {
    const state = (model: { problem?: string }): string => model.problem ?? 'It works.';
    const where = embed && ('url' in embed ? `at ${embed.url}` : `(${embed.weights})`);
    const counts = embed?.embedded === undefined ? [] : [`${counted(embed.embedded, 'record')} with vectors.`];
    if (embed?.missing) counts.push(`${embed.missing} without: \`ctxstore model index\` embeds them.`);
    return [
      embed
        ? [`Embeddings: ${embed.name} ${where}.`, state(embed), ...counts].join(' ')
        : `Embeddings: none, so search is by words. ${NO_MODEL_NEXT}`,
      chat
        ? `Chat: ${chat.name} at ${chat.url}. ${state(chat)}`
        : 'Chat: none. `ctxstore model use URL --chat NAME` sets one.',
    ].join('\n');
  },
  foundProblems: ({ embed, chat }) => Boolean(embed?.problem ?? chat?.problem),
});

export const modelRemove = defineOperation({
  name: 'model_remove',
  effect: 'destructive',
  store: 'optional',
  heals: false,
  input: z.object({}),
  commands: [
    {
      name: 'model remove',
      summary: 'Delete the installed model and all vectors, and forget the endpoints',
      examples: ['model remove'],
    },
  ],
  async run(_, session) {
    const { removeModels } = await import('../../inference/local/install.ts');
    return { removed: await removeModels(session.place.home) };
  },
  render: ({ removed }) => (removed ? 'Removed. Search is by words again.' : 'There was no model to remove.'),
});

async function countVectors(session: Session): Promise<{ embedded?: number; missing?: number }> {
  session.progress('Loading the model…');
  return (await session.store.semantic.openIndex())?.counts ?? {};
}

/** One small request each, so that a wrong name or key shows now and not in the middle of work. */
async function tryEndpoints({ embed, chat }: ModelSettings, env: Environment): Promise<void> {
  const { callEndpoint, EndpointEmbedder } = await import('../../inference/endpoint.ts');
  if (embed) await new EndpointEmbedder(embed, env).embed({ texts: ['A first text.'], role: 'query' });
  if (!chat) return;
  const body = { model: chat.name, messages: [{ role: 'user', content: 'Hello' }], max_tokens: 1 };
  await callEndpoint({ url: chat.url, path: 'chat/completions', body, env, timeoutMs: 60_000 });
}

async function outcomeOf<Facts>(test: Promise<Facts>): Promise<Partial<Facts> & { problem?: string }> {
  const slow = new Promise<never>((_, reject) => {
    const error = new StoreError(
      'io',
      `It did not answer in ${STATUS_WAIT_MS / 1000} s.`,
      'Try again, once it has loaded.',
    );
    setTimeout(reject, STATUS_WAIT_MS, error).unref();
  });
  return Promise.race([test, slow]).catch((error) => ({ problem: errorText(toStoreError(error)) })) as never;
}
