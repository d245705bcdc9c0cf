import { groupBy } from '../../../common/lists.js';
import type { PageRules } from '../profiles/profile.js';
import { type HtmlPage, isElement, type PageElement, type PageNode } from './html-page.js';
import { addressesOf, folderOf, isStandIn, stemOf } from './image-url.js';

/** An element that the profile selects in a chapter page, before anyone has judged whether it is a page. */
export interface ReaderImage {
  element: PageElement;
  /** Null if it has only a placeholder. */
  url: URL | null;
  /** Its address is in a lazy-loading attribute. */
  isLazy: boolean;
  /** Innermost first, up to the element that holds all the images. */
  wrappers: PageElement[];
  /** The innermost element that holds all the images. */
  holder: PageElement | undefined;
  box: PageElement | undefined;
  noscript: PageElement | undefined;
  link: PageElement | undefined;
}

/** In document order. */
export function readReaderImages(
  page: HtmlPage,
  elements: readonly PageElement[],
  boxes: readonly PageElement[],
  { attributes }: PageRules,
): ReaderImage[] {
  const offers = elements.map((element) => ({ element, ...addressesOf(page, element, attributes) }));
  const placeholders = placeholdersAmong(offers.map(({ all }) => all));
  const [allBoxes, shared] = [new Set(boxes), sharedAncestorsOf([...elements, ...boxes])];
  const lazyFolders = new Set(offers.flatMap(({ all: [url], isLazy }) => (url && isLazy ? [folderOf(url)] : [])));
  return offers.map(({ element, all, isLazy, hasEmptySlot }) => {
    const ancestors = ancestorsOf(element);
    // Where other images have their address in the slot, one without is left with its placeholder.
    const isUnfilled = (url: URL): boolean => hasEmptySlot && lazyFolders.size > 0 && !lazyFolders.has(folderOf(url));
    return {
      element,
      url: all.find((url) => !placeholders.has(url.href) && !isStandIn(url) && !isUnfilled(url)) ?? null,
      isLazy,
      wrappers: ancestors.filter((ancestor) => !shared.has(ancestor)),
      holder: ancestors.find((ancestor) => shared.has(ancestor)),
      box: ancestors.find((ancestor) => allBoxes.has(ancestor)),
      noscript: ancestors.find(({ name }) => name === 'noscript'),
      link: ancestors.find(({ name }) => name === 'a'),
    };
  });
}

/** Innermost first. */
export function ancestorsOf(node: PageNode): PageElement[] {
  const ancestors: PageElement[] = [];
  for (let parent = node.parent; parent && isElement(parent); parent = parent.parent) ancestors.push(parent);
  return ancestors;
}

function sharedAncestorsOf(elements: readonly PageElement[]): Set<PageElement> {
  const counts = groupBy(elements.flatMap(ancestorsOf), (ancestor) => ancestor);
  return new Set([...counts].filter(([, { length }]) => length === elements.length).map(([ancestor]) => ancestor));
}

/** Whatever it is called, an address is a placeholder if it stands beside different images, or ranks below another. */
function placeholdersAmong(offers: readonly URL[][]): Set<string> {
  const uses = offers.flatMap((all) => all.map((url) => ({ url, rival: all.find((other) => other !== url), all })));
  const placeholders = new Set<string>();
  for (const [address, same] of groupBy(uses, ({ url }) => url.href)) {
    const rivals = same.filter(({ url, rival }) => rival && stemOf(url) !== stemOf(rival));
    const isOutranked = rivals.some(({ url, all }) => all[0] !== url && !isStandIn(all[0] ?? url));
    const standsAlone = same.some(({ rival }) => !rival);
    const standsBesideSeveral = new Set(rivals.map(({ rival }) => rival?.href)).size > 1;
    if (standsBesideSeveral || (isOutranked && standsAlone)) placeholders.add(address);
  }
  return placeholders;
}
