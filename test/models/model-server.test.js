import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectTo, makeSocketFolder } from '../../src/fs/sockets.ts';
import { LocalEmbedder, unloadModel } from '../../src/inference/local/local-embedder.ts';
import { serveModel } from '../../src/inference/local/model-server.ts';
import { scratchFolder } from '../support/scratch.js';

const MODEL = { name: 'tiny', id: '0123456789abcdef', weights: 'model.onnx' };

async function start(load, lingerMs = 60_000) {
  const home = scratchFolder();
  const socketPath = join(makeSocketFolder(home), `model-${MODEL.id}.sock`);
  const ended = serveModel({ socketPath, load, lingerMs });
  onTestFinished(() => unloadModel(home, MODEL));
  return { home, socketPath, ended, client: () => new LocalEmbedder(home, MODEL) };
}

describe("the model's process", () => {
  it('stays while one client is connected, and leaves nothing behind after the last', async () => {
    const { socketPath, ended, client } = await start(async () => async (text) => [text.length], 200);
    const clients = [client(), client()];
    const replies = await Promise.all(clients.map((each) => each.embed({ texts: ['abc'], role: 'query' })));
    expect(replies).toEqual([[[3]], [[3]]]);
    clients[0].close();
    await sleep(400);
    expect((await connectTo(socketPath))?.destroy()).toBeDefined();
    clients[1].close();
    await ended;
    expect(existsSync(socketPath)).toBe(false);
  });

  it('answers a request before the indexing that is queued, and embeds a repeated text once', async () => {
    const order = [];
    const embed = async (text) => [order.push(text)];
    const model = Promise.resolve(embed);
    const { client } = await start(() => model);
    const embedder = client();
    const ask = (text, isUrgent) => embedder.embed({ texts: [text], role: 'query', isUrgent });
    await Promise.all([ask('a'), ask('b'), ask('c'), ask('b'), ask('urgent', true)]);
    expect(order.filter((text) => text !== 'urgent')).toEqual(['a', 'b', 'c']);
    expect(order.indexOf('urgent')).toBeLessThan(order.indexOf('b'));
  });

  it('reports why the model did not load, and ends at once', async () => {
    const { client, ended } = await start(() => Promise.reject(new Error('Protobuf parsing failed.')));
    const embedder = client();
    await expect(embedder.embed({ texts: ['a'], role: 'query' })).rejects.toThrow('tiny cannot be used: Protobuf');
    embedder.close();
    await ended;
  });

  it('advises installing the same model again when its file is gone', async () => {
    const embedder = new LocalEmbedder(scratchFolder(), { ...MODEL, name: '/my models/tiny' });
    await expect(embedder.embed({ texts: ['a'], role: 'query' })).rejects.toMatchObject({
      message: expect.stringContaining('model.onnx is missing'),
      next: expect.stringContaining("`ctxstore model install '/my models/tiny'`"),
    });
  });

  it('fails a request under way when the process ends', async () => {
    const { home, client } = await start(() => new Promise(() => undefined));
    const failed = expect(client().embed({ texts: ['a'], role: 'query' })).rejects.toThrow('has stopped');
    await sleep(50);
    await unloadModel(home, MODEL);
    await failed;
  });
});
