import { parseHttpUrl } from '../../common/urls.js';
import type { PageRequest } from './fetching/site-client.js';
import { type ListRequestRule, PLACEHOLDER } from './profiles/profile.js';
import { readField } from './reading/fields.js';
import type { HtmlPage } from './reading/html-page.js';

/** The requests for a chapter list that apply to this series page, filled in from it. */
export function listRequestsOf(page: HtmlPage, rules: readonly ListRequestRule[] = []): PageRequest[] {
  const applicable = rules.filter(({ when }) => when === undefined || page.has(when));
  return applicable.flatMap((rule) => fillIn(rule, page) ?? []);
}

function fillIn(rule: ListRequestRule, page: HtmlPage): PageRequest | null {
  const values = new Map<string, string>();
  for (const [name, field] of Object.entries(rule.values ?? {})) {
    const [value] = readField(page, field);
    if (value === undefined) return null;
    values.set(name, value);
  }
  const fill = (template: string, encode: (value: string) => string = String): string =>
    template.replace(PLACEHOLDER, (_, name: string) => encode(values.get(name) ?? ''));

  const seriesFolder = page.url.origin + page.url.pathname.replace(/\/?$/, '/');
  const url = parseHttpUrl(fill(rule.url, encodeURIComponent), seriesFolder);
  const form = rule.form && Object.fromEntries(Object.entries(rule.form).map(([name, value]) => [name, fill(value)]));
  return url && { url, method: rule.method ?? (form ? 'POST' : 'GET'), form, shownIn: page };
}
