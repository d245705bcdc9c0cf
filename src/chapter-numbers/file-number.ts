import { parseRange } from './ranges.js';
import { foldText } from './fold-text.js';
import { labelAtEnd, namesChapter } from './labels.js';
import { findMentions } from './mentions.js';
import { SERIES_MARK, SeriesNames } from './series-names.js';
import { mentionsSideStory } from './side-stories.js';
import { slugToTitle } from './slug.js';
import { readTitle } from './title-number.js';
import { rangesOf, type VolumeContents } from './volume-contents.js';
import { toChapterNumber, withoutFloatNoise } from './written-number.js';

/** `volume` also stands for a range of chapters. */
export type FileNumber = { kind: 'chapter'; value: number } | { kind: 'volume' } | { kind: 'unknown' };

const EXTENSION = /\.(?:cb[zr7t]|zip|rar|7z|pdf|epub)$/;
const OWN_NAME = /(?<!\d ?[~-] ?)(?:^| )(?:ch\.|chapter) (\d{4,})(?:\.(\d+))?$/;
const MIHON_UNFINISHED = /_tmp$/;
const MIHON_HASH = /_[\da-f]{6}$/;
const KAIZOKU_POSITION = /^\[\d+\]_/;
const NO_VOLUME_YET = /^(?:no volume|vol(?:ume|\.)? ?(?:none|tbd|unknown))$/;
/** A file manager's mark for a copy, and a shop's for a volume. */
const COPY_NUMBER = / ?\(\d\)$/;
const PART_OF_VOLUME = /\b(?:part|pt|partial|incomplete|preview|sample)\b/;

/** What a CBZ file or a folder of images holds, going by the name that this product or another downloader gave it. */
export function readFileNumber(name: string, seriesNames: readonly string[]): FileNumber {
  const stem = foldText(name).replace(EXTENSION, '');
  if (MIHON_UNFINISHED.test(stem)) return { kind: 'unknown' };

  // Read from the end, so that it does not matter what the series was called then, or how its name was shortened.
  const [, whole, fraction] = OWN_NAME.exec(stem) ?? [];
  const own = whole === undefined ? null : toChapterNumber(whole, fraction);
  if (own) return { kind: 'chapter', value: own.value };

  const series = new SeriesNames(seriesNames);
  const title = restoreTitle(stem.replace(COPY_NUMBER, ''), series);
  const { number, namesVolume } = readTitle(title, series);
  if (number === 'range') return { kind: 'volume' };
  if (number !== null) return { kind: 'chapter', value: number.value };
  return namesVolume && !mentionsSideStory(title) ? { kind: 'volume' } : { kind: 'unknown' };
}

/** For a name that is read as a `volume`. */
export function readVolumeContents(name: string, seriesNames: readonly string[]): VolumeContents {
  const series = new SeriesNames(seriesNames);
  const title = restoreTitle(foldText(name).replace(EXTENSION, '').replace(COPY_NUMBER, ''), series);
  const { mention } = readTitle(title, series);
  const volume = findMentions(title).find(({ kind }) => kind === 'volume');
  const wholeVolume = volume && PART_OF_VOLUME.test(volume.after) ? undefined : volume;
  return { chapters: mention ? rangesOf(mention) : [], volumes: wholeVolume ? rangesOf(wholeVolume) : [] };
}

/** What ComicInfo's `Number` says. Null if it leaves the matter to the file's name, as Mihon's -1 does. */
export function readStatedNumber(stated: string): FileNumber | null {
  const text = withoutFloatNoise(foldText(stated).replace(/^#/, '').replace(',', '.'));
  const range = parseRange(text);
  if (range) return range[0] === range[1] ? { kind: 'chapter', value: range[0] } : { kind: 'volume' };
  if (!/^\d/.test(text)) return null;
  // "½" is a number, and "27AU" is not 27, whatever the name suggests.
  const { number } = readTitle(`#${text}`, new SeriesNames([]));
  if (number === 'range') return { kind: 'volume' };
  return number === null ? { kind: 'unknown' } : { kind: 'chapter', value: number.value };
}

/** Whether a folder is named as a volume of the series, "Volume 01" or "<Series> v01", rather than as a series. */
export function isVolumeName(name: string, seriesNames: readonly string[]): boolean {
  const text = new SeriesNames(seriesNames).mask(foldText(name).replaceAll('_', ' '));
  if (NO_VOLUME_YET.test(text)) return true;
  const [first] = findMentions(text);
  if (first?.kind !== 'volume' || mentionsSideStory(first.after)) return false;
  return !/\p{L}/u.test(first.before.replace(/[([][^)\]]*[)\]]|[第제]/g, ''));
}

/** Undoes what a downloader did to the chapter's title. */
function restoreTitle(stem: string, series: SeriesNames): string {
  if (KAIZOKU_POSITION.test(stem)) return underscoresToSpaces(series.mask(stem.replace(KAIZOKU_POSITION, '')));
  const title = withoutGroup(series.mask(stem.replace(MIHON_HASH, '')), MIHON_HASH.test(stem));
  // Mihon writes an underscore for a colon.
  return title.includes(' ') ? title.replaceAll('_ ', ': ').replaceAll('_', ' ') : underscoresToSpaces(title);
}

/** Only the underscores are read as in a slug: a dash in a file name still makes a range. */
function underscoresToSpaces(text: string): string {
  return text
    .split(/(?<=\d)-(?=\d)/)
    .map(slugToTitle)
    .join('-');
}

/** Drops Mihon's and Suwayomi's `<group>_`, unless what stands before the underscore belongs to the title. */
function withoutGroup(text: string, isFromMihon: boolean): string {
  const [, head, tail] = /^(.+?)_(?! )(.+)$/.exec(text) ?? [];
  if (head === undefined || tail === undefined) return text;
  if (head.includes(SERIES_MARK) || labelAtEnd(head) !== null) return text;

  const opening = findMentions(tail)[0];
  const tailIsTitle = opening?.before === '' && (namesChapter(opening.kind) || opening.kind === 'volume');
  const mentions = findMentions(head);
  const headIsTitle = mentions.some(({ kind, before, after }) => {
    if (kind === undefined) return before === '' && /^(?:$| ?[:-])/.test(after) && !tailIsTitle;
    if (kind === 'other') return false;
    // "C4 Scans" is a group.
    return !/^ ?\p{L}/u.test(after);
  });
  const underscoresAreSpaces = !isFromMihon && !text.includes(' ') && mentions.length === 0 && !tailIsTitle;
  return headIsTitle || underscoresAreSpaces ? text : tail;
}
