import { createServer, request as forward } from 'node:http';
import { afterTest } from '../support/world.js';

/** A reverse proxy that serves `app` under `prefix`, and nothing else. It follows the app across restarts. */
export async function startProxy(app, prefix = '/tools/manga') {
  const server = createServer((request, response) => {
    if (!request.url.startsWith(`${prefix}/`)) return response.writeHead(404).end();
    const { method, headers } = request;
    const onward = forward(app.url + request.url.slice(prefix.length), { method, headers }, (reply) => {
      response.writeHead(reply.statusCode, reply.headers);
      reply.on('error', () => response.destroy()).pipe(response);
    });
    onward.on('error', () => (response.headersSent ? response.destroy() : response.writeHead(502).end('Bad gateway')));
    response.on('close', () => onward.destroy());
    request.pipe(onward);
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  afterTest(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}${prefix}` };
}
