import { ServiceError } from '../../common/service-error.js';
import { parseHttpUrl } from '../../common/urls.js';
import { DisallowedError } from './fetching/robots.js';
import type { PageRequest } from './fetching/site-client.js';
import type { RequestRule } from './profiles/profile.js';
import { withQuery } from './queries.js';
import { linkOf, readField } from './reading/fields.js';
import type { HtmlPage } from './reading/html-page.js';
import { fillTemplate, partOfAddress } from './reading/template.js';

/** How a site says that it gives this some other way. */
const UNKNOWN_REQUEST_STATUSES = [400, 404, 405];

/** The requests that the page's own script would send: those of the rules that apply, filled in from the page. */
export function furtherRequestsOf(page: HtmlPage, rules: readonly RequestRule[] = []): PageRequest[] {
  return rules.filter((rule) => applies(rule, page)).flatMap((rule) => fillIn(rule, page) ?? []);
}

/** Whether the profile says that this page holds only some of what there is. */
export function holdsOnlySome(page: HtmlPage, rules: readonly RequestRule[] = []): boolean {
  return rules.some((rule) => rule.always && applies(rule, page));
}

/**
 * What the first request to give something gives; null if none does.
 * @throws the refusal of a request that the site may well know, if no other is fruitful.
 */
export async function firstFruitful<Result>(
  requests: readonly PageRequest[],
  ask: (request: PageRequest) => Promise<Result | null>,
): Promise<Result | null> {
  const refusals: Error[] = [];
  for (const request of requests) {
    const result = await ask(request).catch((error: unknown) => {
      if (requests.length === 1 || !leavesOtherWaysOpen(error)) throw error;
      refusals.push(error);
      return null;
    });
    if (result !== null) return result;
  }
  const failure = refusals.find((error) => !UNKNOWN_REQUEST_STATUSES.includes(statusOf(error)));
  if (failure) throw failure;
  return null;
}

export function statusOf(error: unknown): number {
  return error instanceof ServiceError ? (error.failure.status ?? 0) : 0;
}

/** A site that is down, slow or asking for a pause gets no second request. */
function leavesOtherWaysOpen(error: unknown): error is Error {
  return error instanceof DisallowedError || (error instanceof ServiceError && error.failure.fault === 'failed');
}

function applies({ when }: RequestRule, page: HtmlPage): boolean {
  return when === undefined || page.has(when);
}

function fillIn(rule: RequestRule, page: HtmlPage): PageRequest | null {
  const values = new Map<string, string>();
  for (const [name, field] of Object.entries(rule.values ?? {})) {
    const [value] = readField(page, field);
    if (value === undefined) return null;
    values.set(name, value);
  }
  const fill = (template: string, encode: (value: string) => string = String): string | null =>
    fillTemplate(template, (name) => {
      const value = values.get(name) ?? (name.startsWith('$') ? readField(page, name)[0] : undefined);
      return value === undefined ? partOfAddress(page.address, name) : encode(value);
    });
  const fillAll = (templates: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(templates).map(([name, template]) => [name, fill(template) ?? '']));

  const url = typeof rule.url === 'string' ? inFolderOf(page, fill(rule.url, encodeURIComponent)) : readUrl(page, rule);
  if (!url) return null;
  const form = rule.form && fillAll(rule.form);
  const method = rule.method ?? (form ? 'POST' : 'GET');
  return { url: withQuery(url, fillAll(rule.query ?? {})), method, form, shownIn: page, htmlAt: rule.html };
}

function readUrl(page: HtmlPage, { url }: RequestRule): URL | null {
  return page.resolve(readField(page, url, { read: linkOf })[0]);
}

function inFolderOf({ address }: HtmlPage, link: string | null): URL | null {
  return link === null ? null : parseHttpUrl(link, address.origin + address.pathname.replace(/\/?$/, '/'));
}
