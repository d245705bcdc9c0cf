import { foldCase } from '../../common/text/text.js';
import { isClutterFolder, portableName } from '../../file-names/portable-name.js';

export { chapterFileName } from '../../file-names/chapter-name.js';
export { isClutterFolder, portableName };

const ARCHIVE = /\.(?:cb[zr7t]|zip|rar|7z|pdf|epub)$/i;
const IMAGE = /\.(?:jpe?g|jfif|png|webp|gif|avif|jxl|bmp|tiff?|hei[cf]|jp2)$/i;
/** `Title (2019)`, `Title [2019-2022]`, and whatever tags follow the year. */
export const YEAR_AT_END = /[ _]*[([]((?:19|20)\d\d)(?: ?[-–] ?(?:\d{2,4})?)?[)\]](?:[ _]*[([][^()[\]]*[)\]])*[ _]*$/;
const COVER = /^(?:cover|default|folder|poster|series)\.\w+$/i;

/** Names that differ only in case, spacing or punctuation share a key. */
export function nameKey(name: string): string {
  const folded = foldCase(name);
  return folded.replace(/[^\p{L}\p{M}\p{N}]/gu, '') || folded;
}

/** Shared by a title and any folder that may have been named after it. */
export function titleKey(title: string): string {
  return nameKey(portableName(title));
}

/** Ignores only what tools change to make a file name, so it tells "K-On!" from "K-On!!". */
export function spellingKey(title: string): string {
  return foldCase(portableName(title)).replace(/[ ._-]/g, '');
}

export function pathKey(path: string): string {
  return path.split('/').map(nameKey).join('/');
}

/** Shared by the ways in which one folder's name is typed, and stored by different systems. */
export function typedKey(path: string): string {
  return foldCase(path).replace(/ *(\/|$) */g, '$1');
}

/** Whether a `folder` option names a place inside the library that may be a series'. */
export function isFolderOption(path: string): boolean {
  const isSound = (part: string): boolean =>
    /^[^\\\p{Cc}]+$/u.test(part) &&
    !/^[. ]+$/.test(part) &&
    !(part.startsWith('.') && isClutterFolder(part)) &&
    Buffer.byteLength(part) <= 255;
  return path.length <= 1000 && !/^[a-z]:/i.test(path) && path.split('/').every(isSound);
}

export const isArchiveName = (name: string): boolean => ARCHIVE.test(name) && !name.startsWith('._');
export const isZipName = (name: string): boolean => /\.(?:cbz|zip)$/i.test(name);
export const isImageName = (name: string): boolean => IMAGE.test(name) && !name.startsWith('._');
export const isCoverName = (name: string): boolean => COVER.test(name) && IMAGE.test(name);
export const isPageName = (name: string): boolean => isImageName(name) && !isCoverName(name);
/** A dot hides a file, except in a series whose own name begins with one. */
export const isHiddenIn = (seriesName: string, name: string): boolean =>
  name.startsWith('.') && !seriesName.startsWith('.');
