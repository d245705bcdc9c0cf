const SCHEME = /^[a-z][a-z\d+-]*:\/\//i;
/** The last part of a name is in one letter case, which `Dr.Stone` and `12.5` are not. */
const NAME = String.raw`(?:[\p{L}\d_-]+\.)+(?:[\p{Ll}\p{Lo}]{2,}|\p{Lu}{2,}|xn--[a-z\d-]+)\.?`;
const ADDRESS = String.raw`\d{1,3}(?:\.\d{1,3}){3}`;
const HOST_AND_PATH = new RegExp(
  String.raw`^(?:\/\/)?(?:(?:${NAME}|${ADDRESS})(?::\d+)?|\p{L}[\p{L}\d_-]*:\d{2,5})[/?]`,
  'u',
);
const WWW = /^www\.[\p{L}\d-]+\.\p{L}/iu;

/**
 * Whether the text begins as a URL does. Without its scheme, that takes a path or `www.`.
 * Stricter than the API, which would take a title such as `Dr.Stone`, or a note such as `n/a`, for a host's name.
 */
export function looksLikeUrl(text: string): boolean {
  return SCHEME.test(text) || HOST_AND_PATH.test(text) || WWW.test(text);
}
