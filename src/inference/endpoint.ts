// The user's own OpenAI-compatible server: Ollama, llama.cpp, LM Studio and the like.
import { setTimeout as sleep } from 'node:timers/promises';
import { hashBytes } from '../fs/hash.ts';
import { StoreError } from '../model/errors.ts';
import type { Environment } from '../store/place.ts';
import type { Embedder, EmbedRequest } from './embedder.ts';
import type { EndpointModel } from './settings.ts';

const KEY_VARIABLE = 'CTXSTORE_MODEL_KEY';

export interface EndpointCall {
  readonly url: string;
  readonly path: 'models' | 'embeddings' | 'chat/completions';
  readonly body?: { readonly model: string } & Record<string, unknown>;
  readonly env: Environment;
  readonly timeoutMs: number;
  readonly signal?: AbortSignal;
}

/** Before each new attempt at a server whose queue is full. */
const BUSY_WAITS_MS = [250, 1000];
const EMBED_TIMEOUT_MS = 60_000;
/** A text is halved until the model takes it, but not below this. */
const MIN_CHARACTERS = 100;
const MAX_QUOTED_CHARACTERS = 200;
/** Ollama says this with status 400, and llama.cpp with 500. */
const TOO_LONG = /too (?:long|large)|exceeds?|context (?:length|size|window)|batch size/i;

/** The base of the API. People give it with or without `/v1`, and Ollama's own setting has no scheme. */
export function readEndpointUrl(typed: string): string {
  const url = URL.parse(typed.includes('://') ? typed : `http://${typed}`);
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new StoreError('usage', `"${typed}" is not an HTTP address.`, "Ollama's is http://localhost:11434.");
  }
  if (url.username || url.password || url.search) {
    throw new StoreError('usage', 'The address has a password or a query.', `Put a key in ${KEY_VARIABLE} instead.`);
  }
  return url.origin + (url.pathname.replace(/(?:\/(?:embeddings|chat\/completions|models))?\/*$/, '') || '/v1');
}

/** `fetch` says only "fetch failed", and keeps the reason inside. */
export function networkCause(error: unknown): string {
  const { cause, message, name } = error as Error & { cause?: NodeJS.ErrnoException };
  return name === 'TimeoutError' ? 'it did not answer in time' : cause?.message || cause?.code || message;
}

/** The JSON that it answers. An input that is too long fails with the code `limit`. */
export async function callEndpoint<Reply>(call: EndpointCall): Promise<Partial<Reply>> {
  let answer = await send(call);
  for (const waitMs of BUSY_WAITS_MS) {
    if (answer.status !== 429 && answer.status !== 503) break;
    await sleep(waitMs, undefined, { signal: call.signal });
    answer = await send(call);
  }
  const json = parseJson(answer.text);
  if (answer.status === 200 && json && !json.error) return json as Partial<Reply>;
  throw refusal(call, answer.status, json?.error?.message ?? json?.error ?? (json ? answer.text : 'no JSON'));
}

async function send({
  url,
  path,
  body,
  env,
  timeoutMs,
  signal,
}: EndpointCall): Promise<{ status: number; text: string }> {
  const key = env[KEY_VARIABLE]?.trim();
  try {
    const response = await fetch(`${url}/${path}`, {
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': 'application/json', ...(key && { authorization: `Bearer ${key}` }) },
      body: body && JSON.stringify(body),
      // The store's text goes to the address that the user named, and nowhere else.
      redirect: 'error',
      signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]),
    });
    return { status: response.status, text: await response.text() };
  } catch (error) {
    throw new StoreError(
      'io',
      `${url} cannot be reached: ${withoutKey(networkCause(error), env)}.`,
      'Start that server, or name another with `ctxstore model use`.',
    );
  }
}

function parseJson(text: string): { error?: { message?: string } } | undefined {
  try {
    const json = JSON.parse(text);
    return typeof json === 'object' && json !== null ? json : undefined;
  } catch {
    return undefined;
  }
}

function withoutKey(text: string, env: Environment): string {
  const key = env[KEY_VARIABLE]?.trim();
  return key ? text.replaceAll(key, '…') : text;
}

function refusal({ url, body, env }: EndpointCall, status: number, said: unknown): StoreError {
  const quoted = withoutKey(typeof said === 'string' ? said : JSON.stringify(said), env).replace(/\s+/g, ' ');
  const message = `${url} answered ${status}: ${quoted.slice(0, MAX_QUOTED_CHARACTERS).replace(/\.$/, '')}.`;
  if (status === 401 || status === 403) return new StoreError('refused', message, `Put its key in ${KEY_VARIABLE}.`);
  if (status === 429 || status === 503) return new StoreError('io', message, 'It is busy or loading. Try again later.');
  if (status === 413 || TOO_LONG.test(quoted)) {
    return new StoreError('limit', message, "Give the model a larger context or batch size in the server's settings.");
  }
  if (status === 404 && body && /model/i.test(quoted)) {
    return new StoreError('not-found', message, `Check the name. For Ollama, run \`ollama pull ${body.model}\`.`);
  }
  const next = /--embeddings/.test(quoted)
    ? "Start llama.cpp's server with --embeddings."
    : "Check that the address is an OpenAI-compatible API, which usually ends in /v1, and see the server's log.";
  return new StoreError('io', message, next);
}

export async function listEndpointModels(url: string, env: Environment): Promise<string[]> {
  const { data } = await callEndpoint<{ data: { id: string }[] }>({ url, path: 'models', env, timeoutMs: 10_000 });
  return Array.isArray(data) ? data.map((each) => each.id) : [];
}

export class EndpointEmbedder implements Embedder {
  readonly id: string;
  readonly batchSize = 8;
  readonly #model: EndpointModel;
  readonly #env: Environment;
  readonly #closing = new AbortController();

  constructor(model: EndpointModel, env: Environment) {
    this.id = hashBytes(`${model.url} ${model.name}`);
    this.#model = model;
    this.#env = env;
  }

  async embed(request: EmbedRequest): Promise<number[][]> {
    const { texts } = request;
    try {
      return await this.#post(texts);
    } catch (error) {
      const [first = ''] = texts;
      const canShrink = texts.length > 1 || first.length > MIN_CHARACTERS;
      if (!(error instanceof StoreError && error.code === 'limit' && canShrink)) throw error;
      const smaller = texts.length > 1 ? texts : [first.slice(0, first.length / 2)];
      const vectors: number[][] = [];
      for (const text of smaller) vectors.push(...(await this.embed({ ...request, texts: [text] })));
      return vectors;
    }
  }

  close(): void {
    this.#closing.abort();
  }

  async #post(texts: readonly string[]): Promise<number[][]> {
    const { url, name } = this.#model;
    const { data } = await callEndpoint<{ data: ({ index?: number; embedding?: number[] } | null)[] }>({
      url,
      path: 'embeddings',
      // A cut can leave half of an emoji, which strict JSON parsers refuse.
      body: { model: name, input: texts.map((text) => text.replace(/\p{Surrogate}/gu, '')) },
      env: this.#env,
      timeoutMs: EMBED_TIMEOUT_MS,
      signal: this.#closing.signal,
    });
    const items = Array.isArray(data) ? data.toSorted((a, b) => (a?.index ?? 0) - (b?.index ?? 0)) : [];
    const vectors = items.map((item) => item?.embedding).filter(isVector);
    if (vectors.length === texts.length) return vectors;
    throw new StoreError('io', `${url} gave no vector for a text.`, `Check that ${name} is an embedding model.`);
  }
}

function isVector(value: unknown): value is number[] {
  return Array.isArray(value) && value.every(Number.isFinite) && value.some((each) => each !== 0);
}
