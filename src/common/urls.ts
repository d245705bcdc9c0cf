const MAX_URL_LENGTH = 2000;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:(?!\d+(?:[/?#]|$))/i;
const HOST_NAME = /^(?:[a-z\d_-]+(?:\.[a-z\d_-]+)*|\[[\da-f:.]+\])$/;
/** A second URL, or a note such as `(hiatus)`. Other spaces may be part of a path. */
const MORE_THAN_A_URL = /[\s,;|](?:https?:\/\/|www\.)|\s[\w-]+\.[a-z]{2,}\/|\/\s|\s[([][^()[\]]*[)\]]$/i;
/** `Crow`, `Dr.Stone` and `12.5` would all pass for a host's name. */
const BARE_WORD = /^(?:[^./:]+|[\d.]{1,6}|[^/:]*\.\p{Lu}\p{Ll}[^./:]*)$/u;
/** They choose how a page is shown, and not which. */
const DISPLAY_PARAMETERS = Object.entries({
  style: ['list', 'paged', 'grid'],
  view: ['list', 'grid'],
  mode: ['list', 'grid'],
  order: ['asc', 'desc'],
  sort: ['asc', 'desc'],
  tab: ['chapters', 'art', 'comments'],
}).flatMap(([name, values]) => values.map((value) => `${name}=${value}`));
const TRACKER = /^(?:utm_|(?:fbclid|gclid)=)/i;
/** Blogger's switch to its layout for phones. On other sites, `m` may well be the manga. */
const BLOGGER = { post: /^\/\d{4}\/\d\d\/[^/]+\.html$/, parameter: /^m=[01]$/ };

/** Parses an http(s) URL, or gives null. */
export function parseHttpUrl(text: string, base?: string | URL): URL | null {
  const url = URL.parse(text, base?.toString());
  return url && (url.protocol === 'http:' || url.protocol === 'https:') ? url : null;
}

/** A series URL as a person pasted it, in the form that is stored; null if it is no http(s) address. */
export function normaliseSeriesUrl(pasted: string): string | null {
  const text = pasted.trim();
  if (text.length > MAX_URL_LENGTH || /^\/(?!\/)|\p{Cc}/u.test(text)) return null;
  if (MORE_THAN_A_URL.test(text) || BARE_WORD.test(text)) return null;
  const url = parseHttpUrl(HAS_SCHEME.test(text) ? text : `https://${text}`);
  if (!url || url.username || url.password || !HOST_NAME.test(domainOf(url))) return null;

  url.hash = '';
  const { href } = withoutDisplayParameters(url);
  return href.length <= MAX_URL_LENGTH ? href : null;
}

/** Without what only tracks the visitor, or chooses the page's layout. */
export function withoutDisplayParameters(url: URL): URL {
  const isForDisplay = (parameter: string): boolean =>
    TRACKER.test(parameter) ||
    DISPLAY_PARAMETERS.includes(parameter.toLowerCase()) ||
    (BLOGGER.parameter.test(parameter) && BLOGGER.post.test(url.pathname));
  // Filtered as text, because URLSearchParams would re-encode the parameters that stay.
  const kept = url.search
    .slice(1)
    .split('&')
    .filter((parameter) => !isForDisplay(parameter))
    .join('&');
  const plain = new URL(url);
  plain.search = kept && `?${kept}`;
  return plain;
}

/** The host in lower case, without `www.` or port. Limits and holds apply to this. */
export function domainOf(url: string | URL): string {
  return (typeof url === 'string' ? new URL(url) : url).hostname.replace(/^www\./, '').replace(/\.$/, '');
}

/** A domain as a person typed it, in the form that `domainOf` gives; null if it is no host name. */
export function normaliseDomain(typed: string): string | null {
  const text = typed.trim();
  if (text.length > 253 || /[/?#@\\\s]/.test(text)) return null;
  const url = parseHttpUrl(`https://${text}`);
  return url && HOST_NAME.test(domainOf(url)) ? domainOf(url) : null;
}

/** Like `normaliseDomain`, but a `www.` and a port are kept. */
export function normaliseHost(typed: string): string | null {
  // A scheme with no usual port, so that none is dropped.
  const port = URL.parse(`any://${typed.trim()}`)?.port;
  return (
    normaliseDomain(typed) && new URL(`https://${typed.trim()}`).hostname.replace(/\.$/, '') + (port ? `:${port}` : '')
  );
}

export function slugOf(url: string): string {
  const segments = new URL(url).pathname.split('/');
  return segments.findLast(Boolean) ?? '';
}

/** The address without its last part: `https://comics.example/manga/` for a series that lies there. */
export function parentOf(url: string): string {
  return url.slice(0, url.replace(/\/$/, '').lastIndexOf('/') + 1);
}

/** Stands in for a series' title until its source gives one. */
export function titleFromUrl(url: string): string {
  return slugOf(url).slice(0, 200) || domainOf(url);
}

/** People copy a URL with or without its last slash and its `www.`, and browsers encode what a page did not. */
export function sameUrlKey(url: string): string {
  const parsed = URL.parse(url);
  const href = parsed?.search ? withoutDisplayParameters(parsed).href : (parsed?.href ?? url);
  return href.replace(/^https?:\/\/(www\.)?/, '').replace(/\/$/, '');
}

/** The ways in which a URL with the same `sameUrlKey` may be stored. Older rows may have a display parameter. */
export function spellingsOf(url: string): string[] {
  const key = sameUrlKey(url);
  const ends = ['', '/'].flatMap((slash) => [slash, ...DISPLAY_PARAMETERS.map((one) => `${slash}?${one}`)]);
  return ['https://', 'https://www.', 'http://', 'http://www.'].flatMap((start) =>
    ends.map((end) => start + key + end),
  );
}

/** Joins so that a trailing slash or a path prefix in the base works. */
export function joinUrl(base: string, path: string, query?: URLSearchParams | Record<string, string>): URL {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/$/, '') + path;
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.append(name, value);
  return url;
}

/** The URL on another domain, if it was on `from`; otherwise unchanged. */
export function moveToDomain(url: string, from: string, to: string): string {
  const moved = parseHttpUrl(url);
  if (!moved || domainOf(moved) !== from) return url;
  // With no port in `to`, the old one stays.
  moved.host = to;
  return moved.href;
}

/** Cuts the query off each address or path in a text, since a private feed has its token there. */
export function withoutQueries(text: string): string {
  return text.replace(/(\/[^\s?/]*)\?\S+/g, '$1?…');
}
