import { groupBy } from '../../../common/lists.js';
import { assertWithin, CHAPTER_PAGES } from '../../../common/size-limits.js';
import type { PagedReader, PageRules } from '../profiles/profile.js';
import type { HtmlPage, PageElement } from './html-page.js';
import { familyOf, folderOf } from './image-url.js';
import { findStrangers, isNoPageBox } from './not-pages.js';
import { ancestorsOf, type ReaderImage, readReaderImages } from './reader-images.js';

/** Each page may have a twin, and there are banners besides. */
const ELEMENTS_PER_PAGE = 3;

export interface PageImage {
  url: URL;
  /** Nothing marks it as a page but its place, so if it is a blank, no page is lacking. */
  mayBeStray?: boolean;
}

/** What one witness says the chapter is, in reading order. Null stands for a page whose address it does not give. */
export type ImageList = (PageImage | null)[];

export interface ShownImages {
  shown: ImageList;
  /** A whole list for browsers without scripts. Twins that stand one by one are merged into `shown`. */
  inNoscript: ImageList;
  /** The pages that have a box of their own, filled or not. */
  boxCount: number;
  banners: URL[];
}

/** What the elements of a chapter page say its pages are. */
export function readShownImages(page: HtmlPage, rules: PageRules): ShownImages {
  const [elements, boxes] = [page.find(rules.images ?? []), page.find(rules.boxes ?? [])];
  assertWithin(CHAPTER_PAGES, Math.max(elements.length, boxes.length) / ELEMENTS_PER_PAGE, 'The chapter');
  const all = readReaderImages(page, elements, boxes, rules);
  const strangers = findStrangers(page, all, pagerOf(page, rules) !== undefined);
  const images = all.filter((image) => !strangers.has(image));

  const byNoscript = groupBy(images, ({ noscript }) => noscript);
  const isListed = ({ noscript }: ReaderImage): boolean => !!noscript && byNoscript.get(noscript)?.length !== 1;
  const pages = withoutLoaders(withTwinsMerged(images.filter((image) => !isListed(image))));

  const accountedFor = all.filter((image) => pages.includes(image) || (strangers.get(image) ?? 'loader') !== 'loader');
  const filled = new Set(
    [...accountedFor, ...images.filter(({ url }) => url)].flatMap(({ element }) => ancestorsOf(element)),
  );
  const emptyBoxes = boxes.filter((box) => !filled.has(box) && !isNoPageBox(box));
  return {
    shown: [...toImageList(pages), ...emptyBoxes.map(() => null)],
    inNoscript: toImageList(images.filter(isListed)),
    boxCount: new Set([...pages.flatMap(({ box }) => box ?? []), ...emptyBoxes]).size,
    banners: all.flatMap((image) => (strangers.get(image) === 'banner' ? (image.url ?? []) : [])),
  };
}

/** How the chapter's other parts are reached, if this page shows only one. */
export function pagerOf(page: HtmlPage, { paged }: PageRules): PagedReader | undefined {
  return paged?.when === undefined || page.has(paged.when) ? paged : undefined;
}

/** A lazy image often has a twin in `noscript`, whose address counts where the lazy one has none but its `src`. */
function withTwinsMerged(images: readonly ReaderImage[]): ReaderImage[] {
  const placeOf = ({ url }: ReaderImage): string | undefined => url?.href;
  const shownPlaces = new Set(images.filter(({ noscript }) => !noscript).map(placeOf));
  const merged = new Map(images.map((image) => [image, image]));
  const twinned = new Set<ReaderImage>();

  for (const [index, twin] of images.entries()) {
    if (!twin.noscript) continue;
    const neighbours = [images[index - 1], images[index + 1]].filter(
      (other): other is ReaderImage => !!other && !other.noscript && !twinned.has(other) && other.box === twin.box,
    );
    const original =
      neighbours.find((other) => twin.url && placeOf(other) === placeOf(twin)) ??
      neighbours.find((other) => !isAnotherPage(other, twin));
    if (original) twinned.add(original);
    if (original && twin.url && !(original.isLazy && original.url)) {
      merged.set(original, { ...original, url: twin.url, isLazy: true });
    }
    if (original ?? shownPlaces.has(placeOf(twin))) merged.delete(twin);
  }
  return [...merged.values()];
}

function isAnotherPage({ url }: ReaderImage, { url: twinUrl }: ReaderImage): boolean {
  if (!url || !twinUrl || url.pathname === twinUrl.pathname) return false;
  const withoutType = ({ pathname }: URL): string => pathname.replace(/\.\w+$/, '');
  return familyOf(url) === familyOf(twinUrl) && withoutType(url) !== withoutType(twinUrl);
}

/**
 * An image with no address is a page that is lacking. Only two kinds are not: a spinner beside the page in its box,
 * and the reader's own loading picture, which is the only one and stands first or last.
 */
function withoutLoaders(images: readonly ReaderImage[]): ReaderImage[] {
  const filledBoxes = new Set(images.flatMap(({ url, box }) => (url && box ? [box] : [])));
  const unaddressed = images.filter(({ url, box }) => !url && !(box && filledBoxes.has(box)));
  const isLoader = (image: ReaderImage): boolean => {
    if (image.url || awaitsScript(image.element)) return false;
    if (image.box) return filledBoxes.has(image.box);
    return unaddressed.length === 1 && (image === images[0] || image === images.at(-1));
  };
  return images.filter((image) => !isLoader(image));
}

/** Whether a script is to give it its address, or it has its picture inline. A loading picture just has a file. */
function awaitsScript({ attribs }: PageElement): boolean {
  const { src = '', class: classes = '' } = attribs;
  const hasData = Object.keys(attribs).some((name) => name.startsWith('data-'));
  return hasData || /lazy/i.test(classes) || /^\s*(?:data:|$)/.test(src);
}

function toImageList(images: readonly ReaderImage[]): ImageList {
  const neighbours = groupBy(images, ({ url }) => url && folderOf(url));
  return images.map(({ url, box, element, isLazy }) => {
    const liesApart = url !== null && neighbours.get(folderOf(url))?.length === 1;
    return url && { url, mayBeStray: liesApart && !box && !isLazy && !awaitsScript(element) };
  });
}
