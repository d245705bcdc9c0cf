import { badReply, FinalError, type Service } from '../../../common/service-error.js';
import { assertWithin, CHAPTER_PAGES } from '../../../common/size-limits.js';
import type { PageRules, Profile } from '../profiles/profile.js';
import type { HtmlPage } from './html-page.js';
import { imageUrlOf } from './image-url.js';
import { readScriptImages } from './script-images.js';

/** Every image of a chapter page, in reading order. Never none, and never only some. */
export function readChapterImages(page: HtmlPage, { name, pages: rules }: Profile, site: Service): URL[] {
  // A locked chapter may show its first pages as a taster.
  if (page.has(rules.locked)) throw lockedError(site);
  if (page.has(rules.encrypted)) throw encryptedError(site);

  const shown = shownImages(page, rules);
  if (isWhole(shown)) return shown;
  const scripted = rules.script && readScriptImages(page, rules.script);
  if (scripted && isWhole(scripted.urls)) return scripted.urls;

  if (page.has(rules.locked_if_empty)) throw lockedError(site);
  if (scripted?.isProtected) throw encryptedError(site);
  const hasSome = shown.length > 0 || Boolean(scripted?.urls.length);
  const lack = hasSome ? 'no address for some of the images' : 'no images';
  throw badReply(site, `the profile "${name}" finds ${lack} in the chapter page.`);
}

export function lockedError(site: Service): FinalError {
  return new FinalError(`The chapter is locked: ${site.name} asks for a login or payment.`);
}

function encryptedError(site: Service): FinalError {
  return new FinalError(`The chapter is protected: ${site.name} sends its pages encrypted, which is not supported.`);
}

function isWhole(urls: (URL | null)[]): urls is URL[] {
  assertWithin(CHAPTER_PAGES, urls.length, 'The chapter');
  return urls.length > 0 && !urls.includes(null);
}

/** A lazy image often has a twin in `noscript`, which counts only where the lazy one gives no address. */
function shownImages(page: HtmlPage, rules: PageRules): (URL | null)[] {
  const inNoscript = new Set(page.find('noscript *'));
  const images = page.find(rules.images ?? []).map((element) => ({
    url: imageUrlOf(page, element, rules.attributes),
    isTwin: inNoscript.has(element),
  }));
  const lazy = images.filter(({ isTwin }) => !isTwin).map(({ url }) => url);
  const twins = images.filter(({ isTwin }) => isTwin).map(({ url }) => url);
  if (!lazy.includes(null) && lazy.length >= twins.length) return lazy;

  const lazyUrls = new Set(lazy.map((url) => url?.href));
  const kept = images.filter(({ url, isTwin }) => (isTwin ? !url || !lazyUrls.has(url.href) : url !== null));
  return kept.length >= lazy.length ? kept.map(({ url }) => url) : lazy;
}
