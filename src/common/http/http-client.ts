import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Agent, type Dispatcher } from 'undici';
import type { z } from 'zod';
import { Settings } from '../../config/settings.js';
import { PRODUCT_NAME, PRODUCT_VERSION } from '../product.js';
import { badReply } from '../service-error.js';
import { assertWithin, DOCUMENT_BYTES, limitBytes } from '../size-limits.js';
import { Clock } from '../time/clock.js';
import { parseHttpUrl } from '../urls.js';
import { decompressed, parseJson, readBytes } from './http-body.js';
import { connectionError, refusalError, timeoutError } from './http-errors.js';
import type { HttpReply, HttpRequest } from './http-types.js';
import { guardedConnector, notLinkLocal, publicOnly } from './public-addresses.js';

const USER_AGENT = `${PRODUCT_NAME}/${PRODUCT_VERSION}`;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;
const REFUSAL_BYTES = 16 * 1024;
// Each request has one timeout of its own for the whole exchange.
const NO_STAGE_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

type Response = Dispatcher.ResponseData;

/** Every outgoing request goes through here: kept-alive connections, a timeout, a size limit and typed errors. */
@Injectable()
export class HttpClient implements OnApplicationShutdown {
  private readonly agents: Record<NonNullable<HttpRequest['reach']>, Agent>;

  constructor(
    settings: Settings,
    private readonly clock: Clock,
  ) {
    this.agents = {
      trusted: new Agent(NO_STAGE_TIMEOUTS),
      receiver: new Agent({ ...NO_STAGE_TIMEOUTS, connect: guardedConnector(notLinkLocal) }),
      public: new Agent({ ...NO_STAGE_TIMEOUTS, connect: guardedConnector(publicOnly(settings.privateSourceHosts)) }),
    };
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all(Object.values(this.agents).map((agent) => agent.destroy()));
  }

  json<Reply>(request: HttpRequest, contract: z.ZodType<Reply>): Promise<Reply> {
    return this.send(request, async ({ body }) => parseJson(request.service, await readBytes(body), contract));
  }

  /** For a call whose status is all that matters. */
  async notify(request: HttpRequest): Promise<void> {
    await this.send(request, ({ body }) => readBytes(body, REFUSAL_BYTES));
  }

  /**
   * Hands a 2xx reply to `read`, within the request's timeout.
   * @throws ServiceError for any other status and any failure of the exchange; the signal's reason if it aborts.
   */
  async send<Result>(request: HttpRequest, read: (reply: HttpReply) => Promise<Result>): Promise<Result> {
    request.signal?.throwIfAborted();
    const exchange = new AbortController();
    const abort = (): void => exchange.abort(request.signal?.reason);
    const timer = setTimeout(() => exchange.abort(timeoutError(request)), request.timeoutMs);
    request.signal?.addEventListener('abort', abort);
    let response: Response | undefined;
    try {
      const final = await this.follow(request, exchange.signal);
      response = final.response;
      return await read(await this.accept(request, response, final.url, exchange.signal));
    } finally {
      clearTimeout(timer);
      request.signal?.removeEventListener('abort', abort);
      if (response) discard(response);
    }
  }

  private async follow(request: HttpRequest, signal: AbortSignal): Promise<{ response: Response; url: URL }> {
    let url = request.url;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.dispatch(request, url, signal);
      const next = redirectTarget(request, url, response);
      if (!next) return { response, url };
      discard(response);
      await request.beforeRedirect?.(next);
      url = next;
    }
    throw badReply(request.service, `it redirects more than ${MAX_REDIRECTS} times.`);
  }

  private async dispatch(request: HttpRequest, url: URL, signal: AbortSignal): Promise<Response> {
    // The operator vouched for one origin, not for wherever it redirects to.
    const reach = url.origin === request.url.origin ? (request.reach ?? 'trusted') : 'public';
    const isJson = request.json !== undefined;
    try {
      const response = this.agents[reach].request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: request.method ?? 'GET',
        headers: {
          'user-agent': USER_AGENT,
          ...(isJson && { 'content-type': 'application/json' }),
          ...((url.username || url.password) && { authorization: basicAuthorization(url) }),
          ...request.headers,
        },
        body: isJson ? JSON.stringify(request.json) : request.body,
        signal,
      });
      return await untilAborted(response, signal);
    } catch (error) {
      throw signal.aborted ? signal.reason : connectionError(request, error);
    }
  }

  private async accept(request: HttpRequest, response: Response, url: URL, signal: AbortSignal): Promise<HttpReply> {
    const { statusCode: status, headers } = response;
    const body = readBody(request, response, signal);
    if (status < 200 || status >= 300) {
      const start = await readBytes(body, REFUSAL_BYTES).catch(() => '');
      request.signal?.throwIfAborted();
      throw refusalError(request, { status, headers, text: start.toString() }, this.clock.now());
    }
    const limit = request.limit ?? DOCUMENT_BYTES;
    const what = `The reply from ${request.service.name}`;
    assertWithin(limit, Number(headers['content-length'] ?? 0), what);
    return { status, headers, url, body: limitBytes(body, limit, what) };
  }
}

/** Only failures of the connection are translated here, so that a reader's own, such as a full disk, stay its own. */
async function* readBody(request: HttpRequest, response: Response, signal: AbortSignal): AsyncIterable<Buffer> {
  try {
    yield* decompressed(response.body, response.headers['content-encoding']);
  } catch (error) {
    throw signal.aborted ? signal.reason : connectionError(request, error);
  }
}

/** undici heeds a signal only once it has a connection, which may take longer than the timeout. */
function untilAborted<Result>(pending: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason as Error));
    pending.then(resolve, reject);
  });
}

function redirectTarget(request: HttpRequest, from: URL, { statusCode, headers }: Response): URL | null {
  const mayFollow = request.method !== 'POST' && request.followRedirects !== false;
  if (!mayFollow || !REDIRECT_STATUSES.includes(statusCode) || typeof headers.location !== 'string') return null;
  const target = parseHttpUrl(headers.location, from);
  const leaksSecrets = request.secrets?.length && target?.origin !== from.origin;
  return leaksSecrets ? null : target;
}

function discard({ body }: Response): void {
  if (!body.readableEnded) body.on('error', () => undefined).destroy();
}

function basicAuthorization({ username, password }: URL): string {
  return `Basic ${Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64')}`;
}
