import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

const SUMMARY = '<summary><state_snapshot>Work was under way.</state_snapshot></summary>';

/**
 * A model that follows a script, and keeps every request. A step is one of `{text}`, `{shell}`, `{write: path}`,
 * `{tool, args}` for a tool of ctxstore, and `{subagent: task}`. With `isFull` it reports a full context window, which
 * makes the client compact. With `as`, the request that follows the step is kept under that name in `after`.
 */
export async function startMockModel(client, root) {
  const model = { requests: [], after: {}, script: { main: [], subagent: [] } };
  const lastSteps = {};
  const replyTo = (request) => {
    if (request.kind === 'compaction') return { text: SUMMARY };
    if (request.kind === 'side') return { text: 'A title' };
    if (lastSteps[request.kind]?.as) model.after[lastSteps[request.kind].as] = request;
    const step = model.script[request.kind].shift() ?? { text: 'Finished.' };
    lastSteps[request.kind] = step;
    return { ...step, call: client.toolCall(step, root, request.kind) };
  };
  const server = createServer(async (incoming, response) => {
    const text = await readText(incoming);
    if (incoming.method !== 'POST') return void response.writeHead(404).end();
    const request = { url: incoming.url, headers: incoming.headers, text, body: JSON.parse(text) };
    request.kind = client.kindOf(request);
    const events = client.events(replyTo(request), `id${model.requests.push(request)}`);
    if (client.wantsJson?.(request)) return void response.end(JSON.stringify(events[0]));
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const event of events) {
      const data = typeof event === 'string' ? event : JSON.stringify(event);
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${data}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
