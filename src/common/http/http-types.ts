import type { IncomingHttpHeaders } from 'node:http';
import type { Service, ServiceError } from '../service-error.js';
import type { SizeLimit } from '../size-limits.js';

export interface HttpRequest {
  /** Who is asked. Errors name it, and count against it. */
  service: Service;
  url: URL;
  method?: 'GET' | 'POST';
  headers?: Record<string, string>;
  /** Sent as JSON. */
  json?: unknown;
  /** Sent as it is; set its content type in `headers`. */
  body?: string;
  /** From sending to the end of the reply's body, redirects included. */
  timeoutMs: number;
  signal?: AbortSignal;
  /** The most that the reply may hold; a document's limit unless given. */
  limit?: SizeLimit;
  /** Keys in this request, which are cut out of whatever the service says back. */
  secrets?: readonly string[];
  /** `trusted` is for URLs in the settings, `receiver` for subscriptions, and `public` for what a source or user gave. */
  reach?: 'trusted' | 'receiver' | 'public';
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
