import { groupBy } from '../../../common/lists.js';
import { type HtmlPage, isElement, type PageElement } from './html-page.js';
import { familyOf, fileNameOf, folderOf, IMAGE_FILE } from './image-url.js';
import type { ReaderImage } from './reader-images.js';

const HIDING_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const HIDING_CLASS = /(?:^|\s)(?:hidden|hide|d-none)(?:\s|$)/;
const ADVERT_MARK = /(?:^|[\s_-])(?:ads?|advert\w*|adsbygoogle|banners?|sponsor\w*|iklan|code-block)(?:$|[\s_-])/i;
const LOADER_MARK = /(?:^|\s|(?<!lazy)[_-])(?:loading|(?:pre)?loader|spinner)(?:$|[\s_-])/i;
const BANNER_NAME = /(?:^|[\W_])(?:(?:banner|logo|advert|iklan)s?\d*|ads?)[\W_]/i;
const MAX_COUNTER_PIXELS = 4;
/** So many suspects from one folder, if they outnumber the rest, are the chapter after all. */
const MIN_RUN = 3;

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

  for (const image of images.filter(isCounter)) strangers.set(image, 'loader');
  for (const image of hiddenAmong(rest())) strangers.set(image, 'hidden');
  const signs = new Map(rest().map((image) => [image, signOf(page, image, isPaged)]));
  const isPageAfterAll = pardons(signs);
  for (const [image, sign] of signs) {
    if (sign && !isPageAfterAll(image, sign)) strangers.set(image, sign === 'loader' ? 'loader' : 'banner');
  }
  for (const image of outsidersAmong(rest())) strangers.set(image, 'banner');
  return strangers;
}

/** Whether a page box without an image was never meant to hold a page. */
export function isNoPageBox(box: PageElement): boolean {
  const holdsAdvert = (element: PageElement): boolean =>
    element.name === 'ins' || hasMark(element, ADVERT_MARK) || element.children.filter(isElement).some(holdsAdvert);
  return isHidden(box) || holdsAdvert(box);
}

/** A lazy image may declare its placeholder's size. */
function isCounter({ element: { attribs }, isLazy }: ReaderImage): boolean {
  const sides = [attribs.width, attribs.height].map((side) =>
    /^\d+(?:px)?$/.test(side ?? '') ? parseInt(side ?? '') : NaN,
  );
  return !isLazy && sides.every((side) => side <= MAX_COUNTER_PIXELS);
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

type Sign = 'advert' | 'loader' | 'link';

function signOf(page: HtmlPage, image: ReaderImage, isPaged: boolean): Sign | null {
  const { element, wrappers, url, isLazy } = image;
  const isMarked = (mark: RegExp): boolean => [element, ...wrappers].some((one) => hasMark(one, mark));
  if (isMarked(ADVERT_MARK) || (url && BANNER_NAME.test(fileNameOf(url)))) return 'advert';
  if (url && !isLazy && isMarked(LOADER_MARK)) return 'loader';
  return leadsAway(page, image, isPaged) ? 'link' : null;
}

function hasMark({ attribs }: PageElement, mark: RegExp): boolean {
  return mark.test(`${attribs.class ?? ''} ${attribs.id ?? ''}`);
}

/** A page may link to its own file, or on within its chapter. In a paged reader, it may link to the next chapter too. */
function leadsAway(page: HtmlPage, { link, url }: ReaderImage, isPaged: boolean): boolean {
  const target = page.resolve(link?.attribs.href);
  if (!target || IMAGE_FILE.test(target.pathname)) return false;
  const isOnImageHost = target.host === url?.host && target.host !== page.address.host;
  const readsOn = target.host === page.address.host && (isPaged || target.pathname.startsWith(page.address.pathname));
  return !isOnImageHost && !readsOn && target.href !== url?.href;
}

function pardons(signs: ReadonlyMap<ReaderImage, Sign | null>): (image: ReaderImage, sign: Sign) => boolean {
  const urlsOf = (isSuspect: boolean): URL[] =>
    [...signs].flatMap(([{ url }, sign]) => (url && Boolean(sign) === isSuspect ? [url] : []));
  const clean = urlsOf(false);
  const [families, folders] = [new Set(clean.map(familyOf)), new Set(clean.map(folderOf))];
  const suspects = groupBy(urlsOf(true), folderOf);
  return ({ url, box }, sign) => {
    if (!url) return false;
    if (families.has(familyOf(url)) || (sign === 'link' && box && folders.has(folderOf(url)))) return true;
    // Some hosts give every file a folder of its own.
    const kin = clean.length === 0 && sign === 'link' ? urlsOf(true) : (suspects.get(folderOf(url)) ?? []);
    const run = new Set(kin.map(({ href }) => href)).size;
    return run >= MIN_RUN && run > clean.length;
  };
}

/** Where pages have boxes, an image outside them is a page only if it lies with them, or such images are the rule. */
function outsidersAmong(images: readonly ReaderImage[]): ReaderImage[] {
  const [boxed, loose] = [images.filter(({ box }) => box), images.filter(({ box }) => !box)];
  if (loose.length > boxed.length && (boxed.length === 0 || loose.length >= MIN_RUN)) return [];
  const folders = new Set(boxed.map(({ url }) => url && folderOf(url)));
  return loose.filter(({ url }) => !url || !folders.has(folderOf(url)));
}
