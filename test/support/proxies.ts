// Forward proxies on loopback. They connect to nothing but loopback, and take any `.example` name for 127.0.0.2.
import { once } from 'node:events';
import { createServer as createHttpServer, request } from 'node:http';
import { connect, createServer } from 'node:net';
import { world } from './world.js';

const addressOf = (host) => (host.endsWith('.example') ? '127.0.0.2' : /^127\.[\d.]+$/.exec(host)?.[0]);

/** `login` is `user:password`. `asked` gets the host of each request or tunnel. */
export async function startProxy(protocol, login = '') {
  const asked = [];
  const server = protocol === 'http' ? httpProxy(login, asked) : socksProxy(login, asked);
  const sockets = new Set<any>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => undefined)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  world.closers.push(() => {
    sockets.forEach((socket) => socket.destroy());
    server.close();
  });
  const credentials = login && `${login.split(':').map(encodeURIComponent).join(':')}@`;
  return { url: `${protocol}://${credentials}127.0.0.1:${(server.address() as any).port}`, asked };
}

function tunnel(client, host, port, greeting) {
  const target = connect(port, addressOf(host), () => {
    client.write(greeting);
    client.pipe(target).pipe(client);
  });
  target.on('error', () => client.destroy());
  client.on('close', () => target.destroy());
}

function httpProxy(login, asked) {
  const admits = ({ headers }) => !login || headers['proxy-authorization'] === `Basic ${btoa(login)}`;
  return createHttpServer((incoming, response) => {
    if (!admits(incoming)) return void response.writeHead(407).end();
    const { hostname, port, pathname, search } = new URL(incoming.url);
    asked.push(hostname);
    if (!addressOf(hostname)) return void response.writeHead(502).end();
    const { method, headers } = incoming;
    const forwarded = request({ host: addressOf(hostname), port, path: pathname + search, method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    incoming.pipe(forwarded).on('error', () => response.destroy());
  }).on('connect', (incoming, client) => {
    const [host, port] = incoming.url.split(':');
    asked.push(host);
    if (!admits(incoming)) client.end('HTTP/1.1 407 Login\r\n\r\n');
    else if (!addressOf(host)) client.end('HTTP/1.1 502 Unknown\r\n\r\n');
    else tunnel(client, host, port, 'HTTP/1.1 200 OK\r\n\r\n');
  });
}

function socksProxy(login, asked) {
  const serve = async (client) => {
    const next = async () => (await once(client, 'data'))[0];
    await next();
    client.write(Buffer.from([5, login ? 2 : 0]));
    if (login) {
      const given = await next();
      const isRight = `${given.subarray(2, 2 + given[1])}:${given.subarray(3 + given[1])}` === login;
      client.write(Buffer.from([1, isRight ? 0 : 1]));
      if (!isRight) return client.end();
    }
    const order = await next();
    const host = order[3] === 1 ? order.subarray(4, 8).join('.') : order.toString('latin1', 5, order.length - 2);
    asked.push(host);
    if (!addressOf(host)) return client.destroy();
    tunnel(client, host, order.readUInt16BE(order.length - 2), Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  };
  return createServer((client) => void serve(client).catch(() => client.destroy()));
}
