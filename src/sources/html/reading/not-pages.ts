import { groupBy } from '../../../common/lists.js';
import { type HtmlPage, isElement, type PageElement } from './html-page.js';
import { countIn, familyOf, folderOf, stemOf } from './image-url.js';
import type { ReaderImage } from './reader-images.js';
import { ADVERT_MARK, declaresAtMost, findSuspects, hasMark, MIN_RUN } from './suspects.js';

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const HIDING_CLASS = /(?:^|\s)(?:hidden|hide|d-none)(?:\s|$)/;
const MAX_COUNTER_PIXELS = 4;

/** Why an image is no page. A `loader` may stand where a page should be, and the others do not. */
export type Stranger = 'hidden' | 'banner' | 'loader';

/** Finds the images of a reader that are not its pages. Each sign is weighed against what the other images are like. */
export function findStrangers(
  page: HtmlPage,
  images: readonly ReaderImage[],
  isPaged: boolean,
): Map<ReaderImage, Stranger> {
  const strangers = new Map<ReaderImage, Stranger>();
  const rest = (): ReaderImage[] => images.filter((image) => !strangers.has(image));

  for (const image of images.filter((one) => declaresAtMost(MAX_COUNTER_PIXELS, one))) strangers.set(image, 'loader');
  for (const image of withoutNextPages(hiddenAmong(rest()), rest())) strangers.set(image, 'hidden');
  for (const [image, sign] of findSuspects(page, rest(), isPaged)) {
    strangers.set(image, sign === 'loader' ? 'loader' : 'banner');
  }
  for (const image of noticesAmong(rest())) strangers.set(image, 'banner');
  for (const image of outsidersAmong(rest())) strangers.set(image, 'banner');
  return strangers;
}

/** Whether a page box without an image was never meant to hold a page. */
export function isNoPageBox(box: PageElement): boolean {
  const holdsAdvert = (element: PageElement): boolean =>
    element.name === 'ins' || hasMark(element, ADVERT_MARK) || element.children.filter(isElement).some(holdsAdvert);
  return isHidden(box) || holdsAdvert(box);
}

/** A reader may hide all pages but the first few until its script shows them. A decoy hides beside a visible chapter. */
function hiddenAmong(images: readonly ReaderImage[]): ReaderImage[] {
  // Some lazy loaders hide the image itself until it has loaded.
  const isOutOfSight = ({ element, wrappers, isLazy }: ReaderImage): boolean =>
    wrappers.some(isHidden) || (!isLazy && isHidden(element));
  const hidden = images.filter(isOutOfSight);
  const visible = images.filter((image) => image.url && !image.noscript && !isOutOfSight(image));
  if (hidden.length <= visible.length && visible.length > 1) return hidden;

  const families = new Set(visible.map(({ url }) => url && familyOf(url)));
  const isChapterInSight = visible.length >= Math.min(MIN_RUN, hidden.length);
  return isChapterInSight ? hidden.filter(({ url }) => url && !families.has(familyOf(url))) : [];
}

function isHidden({ name, attribs }: PageElement): boolean {
  const { hidden, style = '', class: classes = '' } = attribs;
  return name === 'template' || hidden !== undefined || HIDING_STYLE.test(style) || HIDING_CLASS.test(classes);
}

/** A hidden image that counts on from the page before it is a page, folded away behind "show more". */
function withoutNextPages(hidden: readonly ReaderImage[], images: readonly ReaderImage[]): Set<ReaderImage> {
  const decoys = new Set(hidden);
  if (decoys.size === 0) return decoys;
  const inSight = new Set(images.flatMap((image) => (decoys.has(image) || image.noscript ? [] : [image.url?.href])));
  let previous: URL | null = null;
  for (const image of images) {
    const { url } = image;
    if (!url || image.noscript) continue;
    const countsOn = previous && familyOf(url) === familyOf(previous) && countIn(url) === countIn(previous) + 1;
    if (countsOn && !inSight.has(url.href)) decoys.delete(image);
    if (!decoys.has(image)) previous = url;
  }
  return decoys;
}

/** `noscript` also holds counters and "turn on JavaScript" pictures. They lie apart from a chapter that is on show. */
function noticesAmong(images: readonly ReaderImage[]): ReaderImage[] {
  const shown = images.filter(({ noscript }) => !noscript);
  const urls = shown.flatMap(({ url }) => url ?? []);
  const byFolder = groupBy(urls, folderOf);
  const hasRun = [...byFolder.values()].some((ofFolder) => new Set(ofFolder.map(({ href }) => href)).size > 1);
  if (!hasRun || urls.length < shown.length) return [];

  const stems = new Set(urls.map(stemOf));
  const liesApart = (url: URL): boolean => !byFolder.has(folderOf(url)) && !stems.has(stemOf(url));
  const notices = images.filter(({ url, noscript }) => noscript && url && liesApart(url));
  return notices.length < shown.length ? notices : [];
}

/** Where pages have boxes, an image outside them is a page only if it is named like one, or such images make a run. */
function outsidersAmong(images: readonly ReaderImage[]): ReaderImage[] {
  const [boxed, loose] = [images.filter(({ box }) => box), images.filter(({ box }) => !box)];
  if (loose.length > boxed.length && (boxed.length === 0 || loose.length >= MIN_RUN)) return [];
  const pages = boxed.flatMap(({ url }) => url ?? []);
  const [families, folders] = [new Set(pages.map(familyOf)), new Set(pages.map(folderOf))];
  const runs = groupBy(loose, ({ url }) => url && familyOf(url));
  const isPage = (url: URL): boolean =>
    families.has(familyOf(url)) ||
    (folders.has(folderOf(url)) && countIn(url) >= 0) ||
    new Set(runs.get(familyOf(url))?.map((image) => image.url?.href)).size >= MIN_RUN;
  return loose.filter(({ url }) => !url || !isPage(url));
}
