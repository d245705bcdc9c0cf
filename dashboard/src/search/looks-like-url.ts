const SCHEME = /^[a-z][a-z\d+-]*:\/\//i;
const HOST_AND_PATH = /^(?:(?:[\p{L}\d-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?::\d+)?[/?]\S*$/u;

/** Without its scheme a URL needs a path, since "Dr.Stone" is a title. */
export function looksLikeUrl(typed: string): boolean {
  return SCHEME.test(typed.trim()) || HOST_AND_PATH.test(typed.trim());
}
