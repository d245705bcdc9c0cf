import { countOfDominant } from '../../../images/page-checks.js';
import { assertWithin, CHAPTER_PAGES } from '../../../common/size-limits.js';
import type { PageRules } from '../profiles/profile.js';
import { readField } from './fields.js';
import type { HtmlPage } from './html-page.js';
import { familyOf, fileNameOf, folderOf, isStandIn } from './image-url.js';
import { isJsonPath, valuesOrHolesAt } from './json-path.js';
import { readScriptImages } from './script-images.js';
import { type ImageList, type PageImage, readShownImages } from './shown-images.js';

export type ChapterReading =
  /** `isListed` is true if they come from a list of the whole chapter, rather than from what is on show. */
  | { kind: 'images'; images: PageImage[]; isListed: boolean }
  /** `reason` is a clause. */
  | { kind: 'incomplete'; reason: string }
  | { kind: 'locked' | 'encrypted' | 'none' };

/** Every image of a chapter page, in reading order, or why there are none or only some. */
export function readChapterImages(page: HtmlPage, rules: PageRules): ChapterReading {
  // A locked chapter may show its first pages as a taster.
  if (page.has(rules.locked)) return { kind: 'locked' };
  if (page.has(rules.encrypted)) return { kind: 'encrypted' };

  const isNamed = rules.address !== undefined || [rules.images ?? []].flat().some(isJsonPath);
  const named = isNamed ? readNamedImages(page, rules) : [];
  const { shown, inNoscript, boxCount, banners } = readShownImages(page, isNamed ? {} : rules);
  const { urls, isProtected } = readScriptImages(page, rules.script);
  const scripted = withoutBanners(urls, banners).map(toPage);

  const lists = [named, scripted, inNoscript].filter(({ length }) => length > 0);
  for (const { length } of [shown, ...lists]) assertWithin(CHAPTER_PAGES, length, 'The chapter');
  const listed = lists.length > 0 ? lists.reduce((first, second) => weigh(first, second, 0)) : undefined;
  // One picture where the pages are withheld is the notice that says so.
  const isWithheld = isProtected && !listed && shown.length === 1;
  const chosen = listed ? weigh(listed, shown, boxCount) : shown;
  if (isSound(chosen) && !isWithheld) return { kind: 'images', images: chosen, isListed: chosen === listed };

  if (page.has(rules.locked_if_empty)) return { kind: 'locked' };
  if (isProtected) return { kind: 'encrypted' };
  return chosen.length === 0 ? { kind: 'none' } : { kind: 'incomplete', reason: describeLack(chosen) };
}

/** Where the profile says exactly where each address is, nothing is judged. */
function readNamedImages(page: HtmlPage, { images = [], address = {} }: PageRules): ImageList {
  const entries = page.select(images, page.root, valuesOrHolesAt);
  return entries.map((within) => toPage(page.resolve(readField(page, address, { within })[0])));
}

/** A script may list the page's banner too. One that it lists beside other files of the same folder is a page. */
function withoutBanners(urls: readonly (URL | null)[], banners: readonly URL[]): (URL | null)[] {
  const addresses = new Set(banners.map(({ href }) => href));
  const folders = new Set(urls.flatMap((url) => (url && !addresses.has(url.href) ? [folderOf(url)] : [])));
  return urls.filter((url) => !url || !addresses.has(url.href) || folders.has(folderOf(url)));
}

function toPage(url: URL | null): PageImage | null {
  return url && !isStandIn(url) ? { url } : null;
}

/** A list is what the site's own reader goes by, so it counts unless the page shows that the chapter is longer. */
function weigh(listed: ImageList, shown: ImageList, boxCount: number): ImageList {
  if (!isSound(listed)) {
    const isDecoy = !listed.includes(null) && shown.length > 2;
    return isSound(shown) && (shown.length >= listed.length || isDecoy) ? shown : listed;
  }
  if (shown.length <= listed.length) return listed;

  const names = new Set(listed.map(({ url }) => fileNameOf(url)));
  const families = new Set(listed.map(({ url }) => familyOf(url)));
  const isListed = (image: PageImage | null): boolean => image !== null && names.has(fileNameOf(image.url));
  if (Math.max(boxCount, shown.filter((image) => !image).length) > listed.length) return shown;
  if (!shown.some(isListed)) return isSound(shown) ? shown : listed;
  const kin = shown.filter((image) => !image || isListed(image) || families.has(familyOf(image.url)));
  const distinctKin = new Set(kin.map((image, index) => image?.url.href ?? index));
  return distinctKin.size > listed.length ? kin : listed;
}

function isSound(images: ImageList): images is PageImage[] {
  return images.length > 0 && !images.includes(null) && countOfDominant(images.map((image) => image?.url.href)) === 0;
}

function describeLack(images: ImageList): string {
  const lacking = images.filter((image) => image === null).length;
  if (lacking > 0) return `there is no address for some of the images (${lacking} of ${images.length})`;
  return `one address stands for ${countOfDominant(images.map((image) => image?.url.href))} of its ${images.length} pages`;
}
