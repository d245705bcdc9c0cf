import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterEach, expect, it } from '@jest/globals';
import { Agent } from 'undici';
import { readBytes } from './http-body.js';
import { Response } from './response.js';

const closers = [];
afterEach(() => Promise.all(closers.splice(0).map((close) => close())));

async function ask(answer, response = new Response()) {
  const [server, agent] = [createServer((_, reply) => answer(reply)).listen(0, '127.0.0.1'), new Agent()];
  closers.push(
    () => agent.destroy(),
    () => server.close(),
  );
  await once(server, 'listening');
  agent.dispatch({ origin: `http://127.0.0.1:${server.address().port}`, path: '/', method: 'GET' }, response);
  await response.awaitHeaders();
  return response;
}

it('passes over early hints', async () => {
  const response = await ask((reply) => {
    reply.writeEarlyHints({ link: '</a.css>; rel=preload; as=style' }, () => reply.end('page'));
  });
  expect([response.status, `${await readBytes(response)}`]).toEqual([200, 'page']);
});

it('pauses the connection while nobody reads, and then gives the whole body', async () => {
  const body = Buffer.alloc(8 * 2 ** 20, 'seven b');
  let onPause;
  const paused = new Promise((resolve) => (onPause = resolve));
  class Watched extends Response {
    onResponseData(controller, chunk) {
      super.onResponseData(controller, chunk);
      if (controller.paused) onPause();
    }
  }
  const response = await ask((reply) => reply.end(body), new Watched());
  await paused;
  expect((await readBytes(response)).equals(body)).toBe(true);
});

it('fails for a body that is cut off', async () => {
  let cut;
  const response = await ask((reply) => {
    reply.writeHead(200, { 'content-length': 100 }).write('half');
    cut = () => reply.destroy();
  });
  cut();
  await expect(readBytes(response)).rejects.toMatchObject({ code: 'UND_ERR_SOCKET' });
});

it('fails a waiting reader with the reason for an abort, and closes the connection', async () => {
  let closed;
  const response = await ask((reply) => {
    closed = once(reply, 'close');
    reply.write('half');
  });
  const [reading, reason] = [readBytes(response), new Error('Called off.')];
  response.abort(reason);
  await expect(reading).rejects.toBe(reason);
  await closed;
});
