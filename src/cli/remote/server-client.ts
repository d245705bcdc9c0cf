import { request } from 'undici';
import { PRODUCT_NAME } from '../../common/product.js';
import { codeOf, messageOf } from '../../common/text/text.js';
import { joinUrl } from '../../common/urls.js';
import { CommandError, EXIT } from '../exit-codes.js';
import { printable } from '../layout.js';

const TIMEOUT_MS = 30_000;
/** The server answers an import, or a change to many series, only once it has stored every row. */
const BULK_TIMEOUT_MS = 15 * 60_000;
const UNAVAILABLE_STATUSES = [502, 503, 504];

interface Key {
  value: string;
  /** Where it was found, for the message if it is refused. */
  origin: string;
}

interface Call {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH';
  url: URL;
  timeoutMs: number;
  content?: { type: string; body: string | Buffer };
}

interface Envelope {
  success?: unknown;
  data?: unknown;
  error?: unknown;
}

/** The server understood the request, and would not do it. */
export class RefusedError extends CommandError {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** Calls a running server's API, and gives each reply's `data`. Redirects are not followed, as they would take the key along. */
export class ServerClient {
  /** Fit to print: it has no password. */
  readonly address: string;

  constructor(
    url: string,
    private readonly key?: Key,
  ) {
    const { origin, pathname } = new URL(url);
    this.address = origin + pathname.replace(/\/$/, '');
  }

  get<Data>(path: string, query?: Record<string, string>): Promise<Data> {
    return this.call({ method: 'GET', url: joinUrl(this.address, path, query), timeoutMs: TIMEOUT_MS });
  }

  post<Data>(path: string, json: object): Promise<Data> {
    return this.sendJson('POST', path, json, TIMEOUT_MS);
  }

  put<Data>(path: string, json: object): Promise<Data> {
    return this.sendJson('PUT', path, json, TIMEOUT_MS);
  }

  patch<Data>(path: string, json: object): Promise<Data> {
    return this.sendJson('PATCH', path, json, BULK_TIMEOUT_MS);
  }

  postFile<Data>(path: string, query: Record<string, string>, file: Buffer): Promise<Data> {
    const content = { type: 'text/csv', body: file };
    return this.call({
      method: 'POST',
      url: joinUrl(this.address, path, query),
      timeoutMs: BULK_TIMEOUT_MS,
      content,
    });
  }

  private sendJson<Data>(method: Call['method'], path: string, json: object, timeoutMs: number): Promise<Data> {
    const content = { type: 'application/json', body: JSON.stringify(json) };
    return this.call({ method, url: joinUrl(this.address, path), timeoutMs, content });
  }

  private async call<Data>(call: Call): Promise<Data> {
    const { status, text } = await this.exchange(call);
    const { success, data, error } = parseEnvelope(text);
    if (status < 300 && success === true && data) return data as Data;
    if (UNAVAILABLE_STATUSES.includes(status)) {
      throw new CommandError(`The server at ${this.address} is unavailable (${status}).`, EXIT.unavailable);
    }
    if (success !== false || typeof error !== 'string') {
      const problem = `${this.address} answered ${status}, but not as a ${PRODUCT_NAME} server does.`;
      throw new CommandError(`${problem} Give the server's own address with --server.`);
    }
    if (status !== 401) throw new RefusedError(printable(error), status);
    const problem = this.key ? `refused the key from ${this.key.origin}` : 'needs a key, and none was found here';
    throw new CommandError(`The server at ${this.address} ${problem}. Give its key with --key, or in ADMIN_API_KEY.`);
  }

  private async exchange({ method, url, timeoutMs, content }: Call): Promise<{ status: number; text: string }> {
    const headers = { 'x-api-key': this.key?.value, 'content-type': content?.type };
    try {
      const limits = { headersTimeout: timeoutMs, bodyTimeout: timeoutMs };
      const { statusCode, body } = await request(url, { method, headers, body: content?.body, ...limits });
      return { status: statusCode, text: await body.text() };
    } catch (cause) {
      const problem = `No server answers at ${this.address} (${codeOf(cause) ?? messageOf(cause)}).`;
      throw new CommandError(`${problem} Start it, or give its address with --server.`, EXIT.unavailable, { cause });
    }
  }
}

function parseEnvelope(text: string): Envelope {
  try {
    return (JSON.parse(text) as Envelope | null) ?? {};
  } catch {
    return {};
  }
}
