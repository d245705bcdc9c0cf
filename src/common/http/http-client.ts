import { Injectable, Logger, type OnApplicationShutdown } from '@nestjs/common';
import { Agent } from 'undici';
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
import { Response } from './response.js';
import { SiteCookies } from './site-cookies.js';
import { SourceProxy } from './source-proxy.js';

const USER_AGENT = `${PRODUCT_NAME}/${PRODUCT_VERSION}`;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 5;
const REFUSAL_BYTES = 16 * 1024;
// Each exchange has timers of its own.
const NO_STAGE_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };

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
      response?.discard();
    }
  }

  private async follow(exchange: Exchange): Promise<Response> {
    const { request } = exchange;
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.dispatch(exchange);
      exchange.noteProgress();
      const next = redirectTarget(request, exchange.url, response);
      if (!next) return response;
      response.discard();
      await request.beforeRedirect?.(next);
      exchange.url = next;
    }
    const error = badReply(request.service, `it redirects more than ${MAX_REDIRECTS} times.`);
    throw error.with(blameFor(request, exchange.url));
  }

  private async dispatch(exchange: Exchange): Promise<Response> {
    const { request, url } = exchange;
    // The operator vouched for one origin, not for wherever it redirects to.
    const reach = url.origin === request.url.origin ? (request.reach ?? 'trusted') : 'public';
    const proxy = isToSource(request) && this.proxy?.carries(url) ? this.proxy : null;
    try {
      if (proxy && reach === 'public') await untilAborted(proxy.assertAllowed(url, this.publicRule), exchange);
      const response = new Response();
      exchange.startStep((reason) => response.abort(reason));
      const options = {
        origin: url.origin,
        path: url.pathname + url.search,
        method: request.method ?? 'GET',
        headers: this.headersOf(request, url),
        body: request.json === undefined ? request.body : JSON.stringify(request.json),
      };
      (proxy?.dispatcher ?? this.agents[reach]).dispatch(options, response);
      await response.awaitHeaders();
      const setCookie = isToSource(request) && response.headers['set-cookie'];
      if (setCookie) await this.cookies.keep(request.service, url, setCookie);
      return response;
    } catch (error) {
      throw exchange.aborted ? exchange.aborted.reason : (proxy ? proxyError : connectionError)(request, error, url);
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
    const { status, headers } = response;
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
  const { request, url } = exchange;
  const encoding = response.headers['content-encoding'];
  // Every generator that a chunk passes through costs, and images come unpacked.
  const chunks: AsyncIterable<Buffer> = encoding
    ? decompressed(notingProgress(response, exchange), encoding)
    : response;
  let bytes = 0;
  try {
    for await (const chunk of chunks) {
      exchange.noteProgress();
      assertSize?.((bytes += chunk.length));
      yield chunk;
    }
  } catch (error) {
    if (error instanceof TooLargeError) throw error;
    throw exchange.aborted ? exchange.aborted.reason : connectionError(request, error, url);
  }
}

async function* notingProgress(chunks: AsyncIterable<Buffer>, exchange: Exchange): AsyncIterable<Buffer> {
  for await (const chunk of chunks) {
    exchange.noteProgress();
    yield chunk;
  }
}

function untilAborted<Result>(pending: Promise<Result>, exchange: Exchange): Promise<Result> {
  return new Promise((resolve, reject) => {
    pending.then(resolve, reject);
    exchange.startStep(reject);
  });
}

function redirectTarget(request: HttpRequest, from: URL, { status, headers }: Response): URL | null {
  const mayFollow = request.method !== 'POST' && request.followRedirects !== false;
  if (!mayFollow || !REDIRECT_STATUSES.includes(status) || typeof headers.location !== 'string') return null;
  const target = parseHttpUrl(headers.location, from);
  const leaksSecrets = request.secrets?.length && target?.origin !== from.origin;
  return leaksSecrets ? null : target;
}
