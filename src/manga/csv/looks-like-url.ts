const SCHEME = /^[a-z][a-z\d+-]*:\/\//i;
/** The last part of a name is in one letter case, which `Dr.Stone` and `12.5` are not. */
const NAME = String.raw`(?:[\p{L}\d_-]+\.)+(?:[\p{Ll}\p{Lo}]{2,}|\p{Lu}{2,}|xn--[a-z\d-]+)\.?`;
const ADDRESS = String.raw`\d{1,3}(?:\.\d{1,3}){3}`;
const HOST_AND_PATH = new RegExp(
  String.raw`^(?:\/\/)?(?:(?:${NAME}|${ADDRESS})(?::\d+)?|\p{L}[\p{L}\d_-]*:\d{2,5})[/?]`,
  'u',
);
/** Two pasted with nothing between. A query, or a web archive's date, may well have a URL after it. */
const JOINED_URL = /^[^?]+(?<!\/\d{4,14}\w{0,3}\/)https?:\/\//i;
const WWW = /^www\.[\p{L}\d-]+\.\p{L}/iu;

/**
 * Whether the text begins as a URL does. Without its scheme, that takes a path or `www.`.
 * Stricter than the API, which would take a title such as `Dr.Stone`, or a note such as `n/a`, for a host's name.
 */
export function looksLikeUrl(text: string): boolean {
  return SCHEME.test(text) || beginsWebAddress(text);
}

function beginsWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text) || HOST_AND_PATH.test(text) || WWW.test(text);
}

/** Whether someone probably meant to give a URL in this text, however wrongly. */
export function resemblesUrl(text: string): boolean {
  return (
    /:\s?[/\\]|\/\/|\bhttps?\b|\bwww\b|[.,]\p{L}{2,20}\//iu.test(text) ||
    (!/\s/.test(text) && /\.[\p{L}\d]/u.test(text))
  );
}

/** Why a text is not exactly one URL. It completes a sentence that begins with the text. */
export function problemWithUrl(text: string): string | undefined {
  if (!looksLikeUrl(text)) return resemblesUrl(text) ? 'is not a URL. One begins with https://.' : 'is not a URL.';
  const [, ...others] = text.split(/[\s,;|]/);
  if (others.some(beginsWebAddress) || JOINED_URL.test(text)) return 'holds more than one URL.';
  return /\s/.test(text) ? 'holds more than a URL. Remove the rest, or write a space in a URL as %20.' : undefined;
}
