import type { IncomingHttpHeaders } from 'node:http';
import type { Service, ServiceError } from '../service-error.js';
import type { SizeLimit } from '../size-limits.js';

export interface HttpRequest {
  /** Who is asked. Errors name it, and count against it. */
  service: Service;
  url: URL;
  /** What is asked for, such as "the chapter page". With it, errors name this and the host that failed. */
  what?: string;
  method?: 'GET' | 'POST';
  headers?: Record<string, string>;
  /** Sent to the origin of `url` only, along with those that the site has set. */
  cookies?: Record<string, string>;
  /** Sent as JSON. */
  json?: unknown;
  /** Sent as it is; set its content type in `headers`. */
  body?: string;
  /** The longest wait for the reply, and then for each piece of its body. The whole may take 60 times as long. */
  timeoutMs: number;
  signal?: AbortSignal;
  /** The most that the reply may hold; a document's limit unless given. */
  limit?: SizeLimit;
  /** Keys in this request, which are cut out of whatever the service says back. */
  secrets?: readonly string[];
  /**
   * `trusted` is for services in the settings, `receiver` for subscriptions, `public` for what a source or user gave, and
   * `source` for a source's address in the settings. The last two go through the proxy, and keep cookies.
   */
  reach?: 'trusted' | 'receiver' | 'public' | 'source';
  /** Redirects are followed for GET only, and never to another origin with secrets. False follows none. */
  followRedirects?: boolean;
  /** Runs before each redirect is followed, and may throw to refuse it. */
  beforeRedirect?: (url: URL) => Promise<void>;
  /** Reads a refusal in a way that the status alone does not tell. */
  explainRefusal?: (refusal: Refusal, error: ServiceError) => ServiceError;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Where the reply came from, after redirects. */
  url: URL;
  /** Decompressed and size-limited. */
  body: AsyncIterable<Buffer>;
}

export interface Refusal {
  status: number;
  headers: IncomingHttpHeaders;
  /** The start of the body. */
  text: string;
}
