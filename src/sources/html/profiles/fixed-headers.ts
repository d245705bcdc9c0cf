const NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const OWN_HEADER =
  /^(?:host|connection|keep-alive|upgrade|expect|te|(?:content|transfer|accept)-encoding|content-length|range|proxy-.*)$/i;
const POSES_AS_ANOTHER =
  /^(?:user-agent|sec-ch-ua.*|forwarded|x-forwarded-.*|x-real-ip|(?:cf-connecting|true-client)-ip)$/i;
/** Cookies that a challenge or a login hands out. */
const PASS =
  /^(?:cf_clearance|__cf_bm|__ddg.*|datadome|sucuri_cloudproxy.*|wordpress_(?:logged_in|sec).*|wp-postpass.*|remember_web.*)$/i;

/** Why a profile may not send this header; null if it may. */
export function headerProblem(name: string, value: string): string | null {
  if (!NAME.test(name) || !/^[ -~]*$/.test(value)) return 'must have a plain name, and a value of printable ASCII';
  if (/^cookie$/i.test(name)) return 'cannot be set here; use cookies';
  if (/^authorization$/i.test(name)) return 'cannot be set, as logins are not supported';
  if (POSES_AS_ANOTHER.test(name)) return 'cannot be set, as requests say truthfully who sends them';
  return OWN_HEADER.test(name) ? 'cannot be set, as it is chosen for each request' : null;
}

/** Why a profile may not send this cookie; null if it may. */
export function cookieProblem(name: string, value: string): string | null {
  if (!NAME.test(name) || !/^[ -:<-~]*$/.test(value)) {
    return 'must have a plain name, and a value of printable ASCII without a semicolon';
  }
  return PASS.test(name) ? 'cannot be set, as challenges and logins are not got round' : null;
}
