import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { EndpointEmbedder, readEndpointUrl } from '../../src/inference/endpoint.ts';
import { ctxstore } from '../support/drive.js';
import { scratchProject } from '../support/scratch.js';
import { listen, mockEndpoint, mockVector } from './mock-server.js';

const use = (project, url, options) => ctxstore(project, ['model', 'use', url, '--embed', 'tiny'], options);
const error = (message) => ({ error: { message } });

describe('model use', () => {
  it.each([
    ['localhost:11434', 'http://localhost:11434/v1'],
    ['http://127.0.0.1:1234/v1/', 'http://127.0.0.1:1234/v1'],
    ['https://models.example/api/v1/chat/completions', 'https://models.example/api/v1'],
  ])('reads the address %s', (typed, url) => expect(readEndpointUrl(typed)).toBe(url));

  it.each(['ftp://localhost', 'http://', 'http://me:secret@localhost', 'http://localhost/v1?key=secret'])(
    'refuses %s, and repeats no secret',
    (typed) => {
      expect(() => readEndpointUrl(typed)).toThrow(/address/);
      expect(() => readEndpointUrl(typed)).not.toThrow(/secret/);
    },
  );

  it("sends the key from the environment, and saves the choice in the user's folder without it", async () => {
    const [project, mock] = [scratchProject(), await mockEndpoint()];
    expect((await use(project, mock.url, { env: { CTXSTORE_MODEL_KEY: 'sk-1' } })).status).toBe(0);
    expect(mock.requests[0].key).toBe('Bearer sk-1');
    const settings = JSON.parse(readFileSync(join(project.home, '.ctxstore/models/settings.json'), 'utf8'));
    expect(settings).toEqual({ embed: { url: `${mock.url}/v1`, name: 'tiny' } });
    expect(readdirSync(project.store)).toEqual([]);
  });

  it('lists the models on offer when none is named', async () => {
    const { status, stderr } = await ctxstore(scratchProject(), ['model', 'use', (await mockEndpoint()).url]);
    expect([status, stderr]).toEqual([2, expect.stringContaining('It offers tiny')]);
  });

  it.each([
    [404, error('model "tiny" not found, try pulling it first'), 'ollama pull tiny'],
    [400, error('the input length exceeds the context length'), 'larger context'],
    [503, error('server busy, please try again.  maximum pending requests exceeded'), 'busy'],
    [501, error('This server does not support embeddings. Start it with `--embeddings`'), 'with --embeddings.'],
    [401, error('Incorrect API key provided: sk-1'), 'CTXSTORE_MODEL_KEY'],
    [200, '<html>Welcome</html>', 'OpenAI-compatible'],
    [200, { data: [{ embedding: [0, 0] }] }, 'is an embedding model'],
    [200, { data: [null] }, 'is an embedding model'],
  ])('explains the answer %i %j, and saves nothing', async (code, reply, advice) => {
    const [project, mock] = [scratchProject(), await mockEndpoint()];
    mock.intercept = () => [code, reply];
    const { status, stderr } = await use(project, mock.url, { env: { CTXSTORE_MODEL_KEY: 'sk-1' } });
    expect([status, stderr]).toEqual([1, expect.stringContaining(advice)]);
    expect(stderr).not.toContain('sk-1');
    expect((await ctxstore(project, ['model', 'status'])).stdout).toContain('Embeddings: none');
  });

  it('follows no redirect', async () => {
    const elsewhere = await mockEndpoint();
    const url = await listen((_, response) =>
      response.writeHead(307, { location: `${elsewhere.url}/v1/embeddings` }).end(),
    );
    expect((await use(scratchProject(), url)).stderr).toContain('redirect');
    expect(elsewhere.requests).toEqual([]);
  });
});

describe('embedding through an endpoint', () => {
  it.each([
    [400, 'the input length exceeds the context length'],
    [500, 'input (900 tokens) is too large to process. increase the physical batch size'],
  ])('shortens only the text that draws a %i', async (code, message) => {
    const mock = await mockEndpoint();
    mock.intercept = ({ input }) => (input.some((text) => text.length > 300) ? [code, error(message)] : undefined);
    const embedder = new EndpointEmbedder({ url: `${mock.url}/v1`, name: 'tiny' }, {});
    const vectors = await embedder.embed({ texts: ['short', 'x'.repeat(1000)], role: 'document' });
    expect(vectors).toEqual([mockVector('short'), mockVector('x'.repeat(250))]);
  });

  it('tries again when the queue was full', async () => {
    const mock = await mockEndpoint();
    mock.intercept = () => (mock.requests.length === 1 ? [503, error('server busy')] : undefined);
    const embedder = new EndpointEmbedder({ url: `${mock.url}/v1`, name: 'tiny' }, {});
    expect(await embedder.embed({ texts: ['a', 'b'], role: 'query' })).toEqual([mockVector('a'), mockVector('b')]);
  });
});
