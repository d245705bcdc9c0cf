const SCHEME = /^[a-z][a-z\d+-]*:\/\//i;
const HOST = /^(?:\/\/)?[\p{L}\d_-]+(?:\.[\p{L}\d_.-]*[\p{L}\d]\.?(?::\d+)?|:\d+)(?:[/?#]|$)/u;

/** Stricter than the API, which would take a note such as `Total` or `n/a` for a host's name. */
export function looksLikeUrl(text: string): boolean {
  return SCHEME.test(text) || HOST.test(text);
}
