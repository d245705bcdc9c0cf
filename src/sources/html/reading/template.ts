import { slugOf } from '../../../common/urls.js';
import { PLACEHOLDER } from '../profiles/profile.js';

/** Null if a placeholder has no value, since half an address is worse than none. */
export function fillTemplate(template: string, valueOf: (name: string) => string | undefined): string | null {
  const values = Array.from(template.matchAll(PLACEHOLDER), ([, name = '']) => valueOf(name));
  return values.includes(undefined) ? null : template.replace(PLACEHOLDER, () => values.shift() ?? '');
}

/** The value of `{url}`, `{path}` or `{slug}`. None ends in a slash. */
export function partOfAddress(address: URL, name: string): string | undefined {
  const path = address.pathname.replace(/\/$/, '');
  if (name === 'url') return address.origin + path;
  if (name === 'path') return path;
  return name === 'slug' ? slugOf(address.href) : undefined;
}

/** The address of a page of the whole site. Its `{folder}` is where the series at `seriesUrl` lies. */
export function siteAddress(template: string, seriesUrl: string, values: Record<string, string>): URL {
  const folder = new URL(seriesUrl).pathname.replace(/\/[^/]*\/?$/, '');
  return new URL(fillTemplate(template, (name) => (name === 'folder' ? folder : values[name])) ?? template, seriesUrl);
}
