import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { Agent, type Dispatcher } from 'undici';
import type { z } from 'zod';
import { Settings } from '../../config/settings.js';
import { PRODUCT_NAME, PRODUCT_VERSION } from '../product.js';
import { badReply, subjectOf } from '../service-error.js';
import { assertWithin, DOCUMENT_BYTES, TooLargeError } from '../size-limits.js';
import { Clock } from '../time/clock.js';
import { parseHttpUrl } from '../urls.js';
import { basicAuthorization } from './basic-authorization.js';
import { Exchange } from './exchange.js';
import { COMPRESSED, decompressed, parseJson, readBytes } from './http-body.js';
import { blameFor, connectionError, proxyError, refusalError } from './http-errors.js';
import type { HttpReply, HttpRequest } from './http-types.js';
import { type AddressRule, guardedConnector, notLinkLocal, publicOnly } from './public-addresses.js';
import { SiteCookies } from './site-cookies.js';
import { SourceProxy } from './source-proxy.js';

const USER_AGENT = `${PRODUCT_NAME}/${PRODUCT_VERSION}`;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;
/** With the default, the connection is paused and resumed for every chunk. */
const BODY_BUFFER_BYTES = 1024 * 1024;
const REFUSAL_BYTES = 16 * 1024;
// Each exchange has timers of its own.
const NO_STAGE_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

type Response = Dispatcher.ResponseData;

/** Every outgoing request goes through here: kept-alive connections, time limits, a size limit and typed errors. */
@Injectable()
export class HttpClient implements OnApplicationShutdown {
  private readonly agents: Record<NonNullable<HttpRequest['reach']>, Agent>;
  private readonly publicRule: AddressRule;
  private readonly proxy: SourceProxy | null;
  private readonly cookies = new SiteCookies();

  constructor(
    settings: Settings,
    private readonly clock: Clock,
  ) {
    this.publicRule = publicOnly(settings.privateSourceHosts);
    this.agents = {
      trusted: new Agent(NO_STAGE_TIMEOUTS),
      source: new Agent(NO_STAGE_TIMEOUTS),
      receiver: new Agent({ ...NO_STAGE_TIMEOUTS, connect: guardedConnector(notLinkLocal) }),
      public: new Agent({ ...NO_STAGE_TIMEOUTS, connect: guardedConnector(this.publicRule) }),
    };
    const { url, exceptions, problem } = settings.sourceProxy;
    this.proxy = url && new SourceProxy(url, exceptions, NO_STAGE_TIMEOUTS, clock);
    if (problem) new Logger(HttpClient.name).warn(problem);
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([
      ...Object.values(this.agents).map((agent) => agent.destroy()),
      this.proxy?.dispatcher.destroy(),
    ]);
  }

  json<Reply>(request: HttpRequest, contract: z.ZodType<Reply>): Promise<Reply> {
    const compressed = { ...request, headers: { ...COMPRESSED, ...request.headers } };
    return this.send(compressed, async ({ body }) => parseJson(request.service, await readBytes(body), contract));
  }

  /** For a call whose status is all that matters. */
  async notify(request: HttpRequest): Promise<void> {
    await this.send(request, ({ body }) => readBytes(body, REFUSAL_BYTES));
  }

  /**
   * Hands a 2xx reply to `read`, within the request's time limits.
   * @throws ServiceError for any other status and any failure of the exchange; the signal's reason if it aborts.
   */
  async send<Result>(request: HttpRequest, read: (reply: HttpReply) => Promise<Result>): Promise<Result> {
    request.signal?.throwIfAborted();
    const exchange = new Exchange(request);
    let response: Response | undefined;
    try {
      response = await this.follow(exchange);
      return await read(await this.accept(exchange, response));
    } finally {
      exchange.end();
      if (response) discard(response);
    }
  }

  private async follow(exchange: Exchange): Promise<Response> {
    const { request } = exchange;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.dispatch(exchange);
      exchange.noteProgress();
      const next = redirectTarget(request, exchange.url, response);
      if (!next) return response;
      discard(response);
      await request.beforeRedirect?.(next);
      exchange.url = next;
    }
    const error = badReply(request.service, `it redirects more than ${MAX_REDIRECTS} times.`);
    throw error.with(blameFor(request, exchange.url));
  }

  private async dispatch({ request, url, signal }: Exchange): Promise<Response> {
    // The operator vouched for one origin, not for wherever it redirects to.
    const reach = url.origin === request.url.origin ? (request.reach ?? 'trusted') : 'public';
    const proxy = isToSource(request) && this.proxy?.carries(url) ? this.proxy : null;
    try {
      if (proxy && reach === 'public') await untilAborted(proxy.assertAllowed(url, this.publicRule), signal);
      const pending = (proxy?.dispatcher ?? this.agents[reach]).request({
        origin: url.origin,
        path: url.pathname + url.search,
        method: request.method ?? 'GET',
        headers: this.headersOf(request, url),
        highWaterMark: BODY_BUFFER_BYTES,
        body: request.json === undefined ? request.body : JSON.stringify(request.json),
        signal,
      });
      const response = await untilAborted(pending, signal);
      const setCookie = isToSource(request) && response.headers['set-cookie'];
      if (setCookie) await this.cookies.keep(request.service, url, setCookie);
      return response;
    } catch (error) {
      throw signal.aborted ? signal.reason : (proxy ? proxyError : connectionError)(request, error, url);
    }
  }

  private headersOf(request: HttpRequest, url: URL): Record<string, string> {
    const fixedCookies = url.origin === request.url.origin ? request.cookies : undefined;
    const cookie = isToSource(request) && this.cookies.headerFor(request.service, url, fixedCookies);
    return {
      'user-agent': USER_AGENT,
      ...(request.json !== undefined && { 'content-type': 'application/json' }),
      ...((url.username || url.password) && { authorization: basicAuthorization(url) }),
      ...(cookie && { cookie }),
      ...request.headers,
    };
  }

  private async accept(exchange: Exchange, response: Response): Promise<HttpReply> {
    const { request, url } = exchange;
    const { statusCode: status, headers } = response;
    if (status < 200 || status >= 300) {
      const start = await readBytes(readBody(exchange, response), REFUSAL_BYTES).catch(() => '');
      request.signal?.throwIfAborted();
      throw refusalError(request, { status, headers, text: start.toString() }, this.clock.now(), url);
    }
    const limit = request.limit ?? DOCUMENT_BYTES;
    const what = `The reply from ${subjectOf(blameFor(request, url))}`;
    assertWithin(limit, Number(headers['content-length'] ?? 0), what);
    return { status, headers, url, body: readBody(exchange, response, (bytes) => assertWithin(limit, bytes, what)) };
  }
}

function isToSource({ reach }: HttpRequest): boolean {
  return reach === 'public' || reach === 'source';
}

/** Only failures of the connection are translated here, so that a reader's own, such as a full disk, stay its own. */
async function* readBody(
  exchange: Exchange,
  response: Response,
  assertSize?: (bytes: number) => void,
): AsyncIterable<Buffer> {
  const { request, url, signal } = exchange;
  const encoding = response.headers['content-encoding'];
  // Every generator that a chunk passes through costs, and images come unpacked.
  const chunks: AsyncIterable<Buffer> = encoding
    ? decompressed(notingProgress(response.body, exchange), encoding)
    : response.body;
  let bytes = 0;
  try {
    for await (const chunk of chunks) {
      exchange.noteProgress();
      assertSize?.((bytes += chunk.length));
      yield chunk;
    }
  } catch (error) {
    if (error instanceof TooLargeError) throw error;
    throw signal.aborted ? signal.reason : connectionError(request, error, url);
  }
}

async function* notingProgress(chunks: AsyncIterable<Buffer>, exchange: Exchange): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    exchange.noteProgress();
    yield chunk;
  }
}

/** undici heeds a signal only once it has a connection, which may take longer than the timeout. */
function untilAborted<Result>(pending: Promise<Result>, signal: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(signal.reason as Error);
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
