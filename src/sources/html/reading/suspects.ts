import { groupBy } from '../../../common/lists.js';
import type { HtmlPage, PageElement } from './html-page.js';
import { countIn, familyOf, fileNameOf, folderOf, IMAGE_FILE } from './image-url.js';
import type { ReaderImage } from './reader-images.js';

export const ADVERT_MARK =
  /(?:^|\s|(?<!has|no|with|without)[_-])(?:ads?|advert\w*|adsbygoogle|banners?|sponsor\w*|iklan|code-block)(?:$|[\s_-])/i;
/** A class that can mean nothing else. */
const PLAIN_ADVERT_MARK = /(?:^|\s)(?:ads?|advert\w*|adsbygoogle|sponsor\w*|iklan)(?:$|\s)/i;
const ORNAMENT_MARK = /(?:^|[\s_-])(?:emoji|smiley|avatar|icon)(?:$|[\s_-])/i;
const LOADER_MARK = /(?:^|\s|(?<!lazy)[_-])(?:loading|(?:pre)?loader|spinner)(?:$|[\s_-])/i;
const BANNER_NAME = /(?:^|[\W_])(?:(?:banner|logo|advert|iklan)s?\d*|ads?)[\W_]/i;
const MAX_ORNAMENT_PIXELS = 100;
/** So many images from one folder are a run of pages, and no chance. */
export const MIN_RUN = 3;

/** What speaks against an image: it is `certain` to be an advert or icon, or only looks like a banner or a loader. */
export type Sign = 'certain' | 'banner' | 'link' | 'loader';

/** The images that a sign speaks against, less those that the rest of the reader shows to be pages all the same. */
export function findSuspects(page: HtmlPage, images: readonly ReaderImage[], isPaged: boolean): Map<ReaderImage, Sign> {
  const neighbours = groupBy(images, ({ url }) => url && folderOf(url));
  const isNamedAsBanner = (url: URL): boolean => {
    const liesWithMost = (neighbours.get(folderOf(url))?.length ?? 0) * 2 > images.length;
    return BANNER_NAME.test(fileNameOf(url)) && !(liesWithMost && countIn(url) >= 0);
  };
  const signOf = (image: ReaderImage): Sign | null => {
    const { element, wrappers, url, isLazy } = image;
    const isMarked = (mark: RegExp): boolean => [element, ...wrappers].some((one) => hasMark(one, mark));
    if (isCertainlyNoPage(image)) return 'certain';
    if (isMarked(ADVERT_MARK) || (url && isNamedAsBanner(url))) return 'banner';
    if (url && !isLazy && isMarked(LOADER_MARK)) return 'loader';
    return leadsAway(page, image, isPaged) ? 'link' : null;
  };

  const signs = new Map<ReaderImage, Sign>();
  for (const image of images) {
    const sign = signOf(image);
    if (sign) signs.set(image, sign);
  }
  const clean = images.flatMap((image) => (signs.has(image) ? [] : (image.url ?? [])));
  const isPageAfterAll = pardons(signs, clean);
  return new Map([...signs].filter(([image, sign]) => !isPageAfterAll(image, sign)));
}

export function hasMark({ attribs }: PageElement, mark: RegExp): boolean {
  return mark.test(`${attribs.class ?? ''} ${attribs.id ?? ''}`);
}

/** A lazy image may declare its placeholder's size, so it is never taken at its word. */
export function declaresAtMost(pixels: number, { element: { attribs }, isLazy }: ReaderImage): boolean {
  const isSmall = (side = ''): boolean => /^\d+(?:px)?$/.test(side) && parseInt(side) <= pixels;
  return !isLazy && isSmall(attribs.width) && isSmall(attribs.height);
}

function isCertainlyNoPage(image: ReaderImage): boolean {
  const { element, wrappers, holder, link } = image;
  const isAdvert = [element, ...wrappers, holder].some((one) => one && hasMark(one, PLAIN_ADVERT_MARK));
  const isOrnament = hasMark(element, ORNAMENT_MARK) || declaresAtMost(MAX_ORNAMENT_PIXELS, image);
  return isAdvert || isOrnament || /\bsponsored\b/.test(link?.attribs.rel ?? '');
}

/** A page may link to its own file, or on within its chapter. In a paged reader, it may link to the next chapter too. */
function leadsAway(page: HtmlPage, { link, url }: ReaderImage, isPaged: boolean): boolean {
  const target = page.resolve(link?.attribs.href);
  if (!target || IMAGE_FILE.test(target.pathname) || target.href === url?.href) return false;
  if (target.host === page.address.host) return !isPaged && !target.pathname.startsWith(page.address.pathname);
  const showsItOnItsHost = `.${url?.host ?? ''}`.endsWith(`.${target.host}`) && target.pathname !== '/';
  return !showsItOnItsHost;
}

function pardons(signs: ReadonlyMap<ReaderImage, Sign>, clean: URL[]): (image: ReaderImage, sign: Sign) => boolean {
  const [families, folders] = [new Set(clean.map(familyOf)), new Set(clean.map(folderOf))];
  const doubtful = [...signs].flatMap(([{ url }, sign]) => (url && sign !== 'certain' ? [url] : []));
  const byFolder = groupBy(doubtful, folderOf);
  return ({ url, box }, sign) => {
    if (!url) return false;
    if (families.has(familyOf(url))) return true;
    if (sign === 'certain') return false;
    if (box && sign !== 'loader' && folders.has(folderOf(url))) return true;

    // Some hosts give every file a folder of its own.
    const kin = clean.length === 0 && sign !== 'banner' ? doubtful : (byFolder.get(folderOf(url)) ?? []);
    const run = new Set(kin.map(({ href }) => href)).size;
    const isCounted = sign !== 'banner' && countIn(url) >= 0;
    // A theme may mark every page as loading until its script has run.
    if (sign === 'loader' && clean.length === 0) return run > 1 || (box !== undefined && isCounted);
    return run >= (isCounted ? 2 : MIN_RUN) && run > clean.length;
  };
}
