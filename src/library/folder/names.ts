import { foldCase } from '../../common/text/text.js';

const MAX_FOLDER_BYTES = 120;
const MAX_SERIES_BYTES_IN_FILE = 80;
const FORBIDDEN = /[<>:"/\\|?*\p{Cc}\p{Cs}\p{Bidi_Control}]/gu;
const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i;
/** Kavita would read these in a file name as a volume, a chapter or a special. */
const CONFUSES_KAVITA = /sp?\d|\b(?:v|vol|volume|c|ch|chapter|t|tome|ep|episode)[. ]{0,2}\d|\d ?[巻卷话話화권]/i;
const ARCHIVE = /\.(?:cb[zr7t]|zip|rar|7z|pdf|epub)$/i;
const IMAGE = /\.(?:jpe?g|jfif|png|webp|gif|avif|jxl|bmp|tiff?|hei[cf]|jp2)$/i;
/** `Title (2019)`, `Title [2019-2022]`, and whatever tags follow the year. */
export const YEAR_AT_END = /[ _]*[([]((?:19|20)\d\d)(?: ?[-–] ?(?:\d{2,4})?)?[)\]](?:[ _]*[([][^()[\]]*[)\]])*[ _]*$/;
const COVER = /^(?:cover|default|folder|poster|series)\.\w+$/i;
/** What systems, network drives and sync tools keep in a library. A title may begin with any of their signs. */
const CLUTTER = new RegExp(
  [
    String.raw`^[.@#$](?:recycle(?:\.bin)?|snapshots?|trash(?:es|-\d+)?|te?mp|cache|thumbnails|git|sync|zfs)$`,
    String.raw`^[.@](?:eaDir|Recently-Snapshot|sharebin|Transcode|qpkg|caltrash|st(?:versions|folder)|AppleDouble|yacreaderlibrary)$`,
    String.raw`^\.[_@]|^@__|^(?:__MACOSX|lost\+found|System Volume Information)$|_tmp$`,
  ].join('|'),
  'i',
);

/** A name that Linux, macOS and Windows all take, and that Komga and Kavita do not pass over. */
export function portableName(title: string, maxBytes = MAX_FOLDER_BYTES): string {
  const plain = title
    .normalize('NFC')
    .replace(FORBIDDEN, ' ')
    .replace(/\s+/g, ' ')
    .replace(/\.{2,}/g, '.');
  const visible = plain.replace(/^[.@# ]+/, '');
  const name = cutToBytes(visible, maxBytes).replace(/[. ]+$/, '') || 'Untitled';
  const seen = isClutterFolder(name) ? `${name}_` : name;
  return RESERVED_ON_WINDOWS.test(name) ? `_${seen}` : seen;
}

function cutToBytes(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  return text.slice(0, read);
}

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

/** `Salt and Crow Ch. 0012.5.cbz` */
export function chapterFileName(seriesName: string, number: number): string {
  const [whole = '', fraction] = String(number).split('.');
  // After "Ch.", Kavita keeps only one decimal digit.
  const word = fraction && fraction.length > 1 ? 'Chapter' : 'Ch.';
  const chapter = `${word} ${whole.padStart(4, '0')}${fraction ? `.${fraction}` : ''}.cbz`;
  const series = portableName(seriesName, MAX_SERIES_BYTES_IN_FILE);
  return CONFUSES_KAVITA.test(series) ? chapter : `${series} ${chapter}`;
}

export const isArchiveName = (name: string): boolean => ARCHIVE.test(name) && !name.startsWith('._');
export const isZipName = (name: string): boolean => /\.(?:cbz|zip)$/i.test(name);
export const isImageName = (name: string): boolean => IMAGE.test(name) && !name.startsWith('._');
export const isCoverName = (name: string): boolean => COVER.test(name) && IMAGE.test(name);
export const isPageName = (name: string): boolean => isImageName(name) && !isCoverName(name);
/** A dot hides a file, except in a series whose own name begins with one. */
export const isHiddenIn = (seriesName: string, name: string): boolean =>
  name.startsWith('.') && !seriesName.startsWith('.');
/** System folders, and another tool's unfinished work. */
export const isClutterFolder = (name: string): boolean => CLUTTER.test(name);
