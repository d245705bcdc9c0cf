export type Query = Record<string, string>;

export function withQuery(url: URL, query: Query = {}): URL {
  const changed = withoutQuery(url, query);
  const added = new URLSearchParams(query).toString();
  changed.search = [changed.search.slice(1), added].filter(Boolean).join('&');
  return changed;
}

/** Drops those parameters, whatever their values. The others keep their spelling, which a site may depend on. */
export function withoutQuery(url: URL, query: Query = {}): URL {
  const changed = new URL(url);
  const parameters = url.search.slice(1).split('&');
  changed.search = parameters.filter((parameter) => !Object.hasOwn(query, parameter.split('=')[0] ?? '')).join('&');
  return changed;
}

export function hasQuery(url: URL, query: Query = {}): boolean {
  return Object.entries(query).every(([name, value]) => url.searchParams.get(name) === value);
}
