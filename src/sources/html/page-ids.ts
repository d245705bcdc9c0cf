import { distinct } from '../../common/lists.js';

/** Parameters that say which edition of a file it is. */
const VERSION = /^(?:v|ver|version|rev)$/i;
/** Parameters that let a visitor in for a while. They differ at each visit, and the image does not. */
const SIGNATURE =
  /^(?:x-(?:amz|goog)-.*|.*token|sig(?:nature)?|exp(?:ires?)?|policy|key-pair-id|md5|st|e|ts|verify|auth_key)$/i;

/** What identifies each page from one attempt to the next: the least of its address that tells it from the others. */
export function pageIdsOf(urls: readonly URL[]): string[] {
  const addresses = urls.map(({ href }) => href);
  const keeping = (isKept: (name: string) => boolean): string[] =>
    urls.map(({ origin, pathname, searchParams }) => {
      const kept = [...searchParams].filter(([name]) => isKept(name));
      return `${origin}${pathname}?${new URLSearchParams(kept).toString()}`;
    });
  const shorter = [keeping((name) => VERSION.test(name)), keeping((name) => !SIGNATURE.test(name))];
  return shorter.find((ids) => distinct(ids).length === distinct(addresses).length) ?? addresses;
}
