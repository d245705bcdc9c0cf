import { distinct } from '../../common/lists.js';

/** Parameters that let a visitor in for a while. They differ at each visit, and the image does not. */
const SIGNATURE =
  /^(?:x-(?:amz|goog)-.*|.*token|sig(?:nature)?|exp(?:ires?)?|policy|key-pair-id|md5|st|e|ts|verify|auth_key)$/i;

/** What identifies each page from one attempt to the next. */
export function pageIdsOf(urls: readonly URL[]): string[] {
  const addresses = urls.map(({ href }) => href);
  const unsigned = urls.map(({ origin, pathname, searchParams }) => {
    const kept = [...searchParams].filter(([name]) => !SIGNATURE.test(name));
    return `${origin}${pathname}?${new URLSearchParams(kept).toString()}`;
  });
  // If only the token tells pages apart, it is their name.
  return distinct(unsigned).length === distinct(addresses).length ? unsigned : addresses;
}
