// A recording HTTP server on loopback, with a hook for injecting faults.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

/**
 * `route(call)` returns `{ status?, headers?, json? | body? }`, or nothing for a 404.
 * `world.fault(call)` may answer first with such a reply, or with:
 *   'hang'        never answer
 *   'drop'        close the connection without acting
 *   'lose-reply'  act, then close the connection
 *   'stall'       send the headers and half the body, then nothing more
 */
export async function serve(world, service, route, host = '127.0.0.1') {
  const server = createServer(async (request, response) => {
    const call = await readCall(service, request);
    if (!call) return;
    world.calls.push(call);
    response.on('close', () => (call.endedAt = performance.now()));

    const fault = await world.fault?.(call);
    if (fault === 'hang') return;
    if (fault === 'drop') return request.socket.destroy();
    const reply = typeof fault === 'object' ? fault : await route(call);
    if (fault === 'lose-reply') return request.socket.destroy();
    send(response, call, reply ?? { status: 404, json: { error: 'Not found' } }, fault === 'stall');
  });
  server.keepAliveTimeout = 60_000;
  await new Promise((resolve) => server.listen(0, host, resolve));
  world.closers.push(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://${host}:${server.address().port}`;
}

async function readCall(service, request) {
  const startedAt = performance.now();
  const chunks = [];
  try {
    for await (const chunk of request) chunks.push(chunk);
  } catch {
    return undefined; // the caller died mid-request
  }
  const url = new URL(request.url, `http://${request.headers.host}`);
  const raw = Buffer.concat(chunks).toString();
  let body;
  try {
    body = JSON.parse(raw);
  } catch {
    body = undefined;
  }
  const { method, headers } = request;
  return { service, method, headers, url, path: url.pathname, query: url.searchParams, raw, body, startedAt };
}

function send(response, call, { status = 200, headers = {}, json, body = '' }, stall) {
  call.status = status;
  const payload = json === undefined ? body : JSON.stringify(json);
  const type = json === undefined ? 'text/html; charset=utf-8' : 'application/json';
  response.writeHead(status, { 'content-type': type, 'content-length': Buffer.byteLength(payload), ...headers });
  if (stall) response.write(payload.slice(0, payload.length / 2));
  else response.end(payload);
}

export function createWorld() {
  const closers = [];
  return {
    calls: [],
    products: [],
    fault: undefined,
    closers,
    close: () => closers.toReversed().forEach((close) => close()),
  };
}

export const pause = (ms) => (ms > 0 ? sleep(ms) : undefined);

/** The most calls that were ever in flight together. */
export function peakConcurrency(calls) {
  const edges = calls.flatMap((call) => [
    [call.startedAt, 1],
    [call.endedAt ?? Infinity, -1],
  ]);
  edges.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  let now = 0;
  return edges.reduce((peak, [, step]) => Math.max(peak, (now += step)), 0);
}
