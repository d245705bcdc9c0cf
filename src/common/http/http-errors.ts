import { type Fault, ServiceError, type ServiceFailure } from '../service-error.js';
import { codeOf, messageOf, oneLine } from '../text/text.js';
import { DAY_MS, SECOND_MS } from '../time/clock.js';
import type { HttpRequest, Refusal } from './http-types.js';
import { ForbiddenAddressError } from './public-addresses.js';

/** A proxy cannot reach what is behind it. Those from 520 are Cloudflare's. */
export const GATEWAY_STATUSES = [502, 503, 504, 520, 521, 522, 523, 524];
const UNAVAILABLE_STATUSES = [401, ...GATEWAY_STATUSES];
const NEVER_CONNECTED = [
  'ECONNREFUSED',
  'ENOTFOUND',
  'EAI_AGAIN',
  'EHOSTUNREACH',
  'ENETUNREACH',
  'UND_ERR_CONNECT_TIMEOUT',
];
const ARCHIVE_LINK = /\/archives\/[\da-f]+/gi;

/** The part of a failure that says whose it is. `url` is where the request had got to. */
export function blameFor(
  { service, what }: Pick<HttpRequest, 'service' | 'what'>,
  url: URL,
): Pick<ServiceFailure, 'service' | 'asked'> {
  return what === undefined ? { service } : { service, asked: { host: url.hostname, what } };
}

export function timeoutError(request: HttpRequest, url = request.url, limitMs = request.timeoutMs): ServiceError {
  const summary = `timed out after ${limitMs / SECOND_MS} s`;
  return new ServiceError({ ...blameFor(request, url), fault: 'timeout', summary });
}

export function connectionError(request: HttpRequest, cause: unknown, url = request.url): ServiceError {
  const blame = blameFor(request, url);
  if (cause instanceof ForbiddenAddressError) {
    const summary = 'leads to an address that is not allowed';
    return new ServiceError(
      { ...blame, fault: 'failed', summary, detail: cause.message, hadNoEffect: true },
      { cause },
    );
  }
  const code = codeOf(cause) ?? 'no reason given';
  if (/^(Z_|ERR__ERROR)/.test(code)) {
    return new ServiceError({ ...blame, fault: 'failed', summary: 'sent a reply that does not decompress' }, { cause });
  }
  const hadNoEffect = NEVER_CONNECTED.includes(code);
  const summary = hadNoEffect ? `could not be reached (${code})` : `lost the connection (${code})`;
  return new ServiceError(
    { ...blame, fault: 'unavailable', summary, hadNoEffect, connection: hadNoEffect ? 'refused' : 'cut' },
    { cause },
  );
}

/** Whether the proxy or the site is at fault cannot be told, so the proxy's own words are given. */
export function proxyError(request: HttpRequest, cause: unknown, url: URL): ServiceError {
  if (cause instanceof ForbiddenAddressError) return connectionError(request, cause, url);
  const failure = { summary: 'could not be reached through the proxy', detail: quote(request, messageOf(cause)) };
  return new ServiceError({ ...blameFor(request, url), fault: 'unavailable', ...failure }, { cause });
}

export function refusalError(request: HttpRequest, refusal: Refusal, now: number, url = request.url): ServiceError {
  const { status } = refusal;
  const retryAfterMs = parseRetryAfter(refusal.headers['retry-after'], now);
  const error = new ServiceError({
    ...blameFor(request, url),
    fault: faultOf(status, retryAfterMs),
    summary: status === 401 && request.secrets?.length ? 'refused the API key (401)' : `answered ${status}`,
    detail: quote(request, status < 400 ? 'a redirect, which is not followed here' : errorTextOf(refusal.text)),
    status,
    retryAfterMs,
    hadNoEffect: status >= 400 && status < 500,
  });
  return request.explainRefusal?.(refusal, error) ?? error;
}

function faultOf(status: number, retryAfterMs: number | undefined): Fault {
  if (status === 429 || (status === 503 && retryAfterMs !== undefined)) return 'throttled';
  return UNAVAILABLE_STATUSES.includes(status) ? 'unavailable' : 'failed';
}

/** `Retry-After` is a number of seconds or a date. */
export function parseRetryAfter(header: string | string[] | undefined, now: number): number | undefined {
  const value = (Array.isArray(header) ? header[0] : header)?.trim() ?? '';
  if (/^\d+(\.\d+)?$/.test(value)) return Math.min(Math.ceil(Number(value) * SECOND_MS), DAY_MS);
  const date = /[a-z]{3}/i.test(value) ? Date.parse(value) : NaN;
  return Number.isNaN(date) ? undefined : Math.min(Math.max(date - now, 0), DAY_MS);
}

/** The text of a JSON error. A proxy's HTML page says nothing that its status does not. */
function errorTextOf(body: string): string {
  try {
    const { error, message, errors } = JSON.parse(body) as Record<string, unknown>;
    const firstDetail = (errors as { detail?: unknown }[] | undefined)?.[0]?.detail;
    return [error, message, firstDetail].find((text) => typeof text === 'string') ?? '';
  } catch {
    return '';
  }
}

/** A service's words, made fit for logs: short, on one line, and without the keys and archive links it may echo. */
export function quote({ secrets = [] }: Pick<HttpRequest, 'secrets'>, words: string): string {
  const withoutKeys = secrets.reduce((text, secret) => text.replaceAll(secret, '…'), words);
  return oneLine(withoutKeys.replace(ARCHIVE_LINK, '/archives/…'), 300);
}
