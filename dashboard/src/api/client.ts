import { withLocalTimes } from '../format';
import { toQuery } from '../route';
import type { Routes } from './schema';
import { session, signOut } from './session';

const SENTENCES = ['waiting_for', 'progress_message', 'page_error', 'last_error', 'error'];

/** The most that a list gives at once. */
export const LARGEST_PAGE = 100;

export type Route = keyof Routes;
export type Gives<Name extends Route> = Routes[Name]['gives'];
/** Optional for a route that needs nothing. */
export type Takes<Name extends Route> = object extends Routes[Name]['takes']
  ? [takes?: Routes[Name]['takes']]
  : [takes: Routes[Name]['takes']];

export interface Request {
  path?: Record<string, string>;
  query?: Record<string, string | number | undefined>;
  body?: unknown;
  signal?: AbortSignal;
  /** In place of the one that is signed in. */
  key?: string;
}

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 if there was no answer. */
    readonly status: number,
    options?: ErrorOptions,
    /** The whole refusal, which may have more fields than its message. */
    readonly failure?: { field?: string },
  ) {
    super(message, options);
  }
}

/** Gives the reply's `data`, or the file. */
export function call<Name extends Route>(route: Name, ...[takes]: Takes<Name>): Promise<Gives<Name>> {
  return read(route, takes as Request);
}

export async function read<Name extends Route>(route: Name, request?: Request): Promise<Gives<Name>> {
  const response = await send(route, request);
  const type = response.headers.get('content-type') ?? '';
  if (type.includes('html')) throw new ApiError('A web page answered in place of the API. Check the proxy.', 502);
  if (!type.includes('json')) return response.blob();
  const inWords = (name: string, value: unknown): unknown =>
    SENTENCES.includes(name) && typeof value === 'string' ? withLocalTimes(value) : value;
  return (JSON.parse(await response.text(), inWords) as { data: Gives<Name> }).data;
}

/** @throws ApiError unless the server answers with success. */
export async function send(
  route: Route,
  { path = {}, query = {}, body, signal, key }: Request = {},
): Promise<Response> {
  const [method, template = ''] = route.split(' /');
  // With no leading slash, the URL is relative to the page, wherever a proxy has put that.
  const url = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(path[name] ?? ''));
  const signedInKey = session.get().key;
  const headers = new Headers({ 'x-api-key': key ?? signedInKey ?? '' });
  if (body !== undefined) {
    headers.set('content-type', body instanceof Blob ? body.type || 'text/csv' : 'application/json');
  }

  const init = { method, headers, signal, body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(url + toQuery(query), init).catch((cause: unknown) => {
    throw new ApiError('The server cannot be reached. Check that it is running.', 0, { cause });
  });
  if (response.ok) return response;
  const isSessionOver = response.status === 401 && signedInKey !== null && signedInKey === session.get().key;
  if (isSessionOver) signOut({ wasRefused: true });
  const failure = (await response.json().catch(() => null)) as { error?: unknown; field?: string } | null;
  const message =
    typeof failure?.error === 'string'
      ? withLocalTimes(failure.error)
      : `The server, or a proxy, answered ${response.status}.`;
  throw new ApiError(message, response.status, undefined, failure ?? undefined);
}
