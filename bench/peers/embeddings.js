// The embedding endpoint for basic-memory. It cannot run without a model, and retries a failed download for each note.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const CONSTANT = [1, 0, 0, 0];

/** Answers at once, with one vector for every text. It lets text search run, and is useless for any other. */
export async function standInEndpoint() {
  const server = createServer(async (request, response) => {
    const { input = [] } = await json(request).catch(() => ({}));
    const data = [input].flat().map((_, index) => ({ index, embedding: CONSTANT }));
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ data }));
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  return { url, model: 'stand-in', dimensions: CONSTANT.length, close: () => server.close() };
}

/** basic-memory must be told the length of the vectors, and asking for one also shows that the endpoint works. */
export async function realEndpoint(url, model) {
  if (!url || !model) throw new Error('Give both --embed-url and --embed-model, or neither.');
  try {
    const response = await fetch(`${url.replace(/\/$/, '')}/embeddings`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ model, input: ['A sample.'] }),
      signal: AbortSignal.timeout(60_000),
    });
    if (!response.ok) throw new Error(`status ${response.status}`);
    return { url, model, dimensions: (await response.json()).data[0].embedding.length, close() {} };
  } catch (error) {
    throw new Error(`${url} gave no vector from ${model} (${error.message}). Start it, or leave out --embed-url.`);
  }
}
