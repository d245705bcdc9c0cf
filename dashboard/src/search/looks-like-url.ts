const SCHEME = /^[a-z][a-z\d+-]*:\/\//i;
const HOST_AND_PATH = /^(?:(?:[\p{L}\d-]+\.)+[a-z]{2,}|\d+(?:\.\d+){3})(?::\d+)?[/?]\S*$/u;
const WWW = /^www\.[\p{L}\d-]+\.\p{L}\S*$/iu;

/** Without its scheme a URL needs a path or `www.`, since "Dr.Stone" is a title. */
export function looksLikeUrl(typed: string): boolean {
  return [SCHEME, HOST_AND_PATH, WWW].some((pattern) => pattern.test(typed.trim()));
}
