import { readDivisions } from '../chapter-numbers/divisions.js';
import { readFileNumber } from '../chapter-numbers/file-number.js';
import { portableName, portableText } from './portable-name.js';
import { type Field, Template } from './template.js';

export const DEFAULT_TEMPLATE = new Template('{series} Ch. {number:0000}');

const MAX_BYTES = { series: 80, title: 80, group: 40, name: 240 };
/** Kavita would read these in a file name as a volume, a chapter or a special. */
const CONFUSES_KAVITA = /sp?\d|\b(?:v|vol|volume|c|ch|chapter|t|tome|ep|episode)[. ]{0,2}\d|\d ?[巻卷话話화권]/i;
/** Many sites' titles begin by repeating the number. */
const HEADING = /^(?:vol(?:ume|\.)? ?\d+[ ,:-]*)?(?:ch(?:apter|\.)?|ep(?:isode|\.)?) ?\d+(?:\.\d+)?[ .:\-–—]*/i;

// No name has these two signs, so they can stand for the numbers while the text around them is looked at.
const [NUMBER, VOLUME] = ['<', '>'];
const LABELLED_NUMBER = /(?<![\p{L}\d>])(?:c|ch|chapter|ep|episode)\.? ?<|<[话話화]/iu;
const SHORT_LABEL = /(?<![\p{L}\d>])(?:c|ch)\.? ?</iu;
const LABELLED_VOLUME = /(?<![\p{L}\d<])(?:v|vol\.? ?|volume |tome )>|>[巻卷권]/iu;

/** What a file's name may tell of its chapter. */
export interface NamedChapter {
  number: number;
  title?: string | null;
  /** As the source names it. */
  volume?: string;
  groups?: readonly string[];
}

/**
 * `Salt and Crow Ch. 0012.5.cbz`, unless the template says otherwise. A title or group that would be misread is left
 * out, and if that is not enough, the name is the default one. So no two numbers ever share a name.
 */
export function nameChapter(template: Template, seriesName: string, chapter: NamedChapter): string {
  const attempts = [{}, { title: null }, { groups: [] }, { title: null, groups: [] }];
  for (const leftOut of template === DEFAULT_TEMPLATE ? [] : attempts) {
    const draft = draftName(template, seriesName, { ...chapter, ...leftOut });
    if (misreadingOf(draft, seriesName, chapter.number) === undefined) return draft.name;
  }
  return chapterFileName(seriesName, chapter.number);
}

/** The default name. */
export function chapterFileName(seriesName: string, number: number): string {
  return draftName(DEFAULT_TEMPLATE, seriesName, { number }).name;
}

interface Draft {
  name: string;
  /** The name with signs in place of its number and volume, and no extension. */
  outline: string;
}

export function draftName(template: Template, seriesName: string, chapter: NamedChapter): Draft {
  const { number, title = null, groups = [] } = chapter;
  const { volume } = readDivisions({ volume: chapter.volume, title, url: '' }, '');
  const series = portableName(seriesName, MAX_BYTES.series);
  const values: Record<Field, string> = {
    series: CONFUSES_KAVITA.test(series) ? '' : series,
    number: NUMBER,
    volume: volume === null ? '' : VOLUME,
    title: portableText(title?.replace(HEADING, '') ?? '', MAX_BYTES.title),
    group: portableText(groups.join(', '), MAX_BYTES.group),
  };
  const filled = template.fill(values);
  // After "c" or "Ch.", Kavita keeps only one decimal digit.
  const outline = /\.\d\d/.test(String(number)) ? filled.replace(SHORT_LABEL, `Chapter ${NUMBER}`) : filled;
  const stem = outline
    .replace(NUMBER, template.pad('number', number))
    .replace(VOLUME, template.pad('volume', volume ?? 0));
  return { name: `${stem}.cbz`, outline };
}

/** What a reader, or a later scan, would get wrong. */
export function misreadingOf({ name, outline }: Draft, seriesName: string, number: number): string | undefined {
  const text = outline.replaceAll('_', ' ');
  if (name.startsWith('.')) return `Komga would not show "${name}", which starts with a dot.`;
  if (Buffer.byteLength(name) > MAX_BYTES.name) return `names would be longer than ${MAX_BYTES.name} bytes.`;
  if (text.includes(VOLUME) && !LABELLED_VOLUME.test(text)) {
    return `Kavita would not know the volume in "${name}" for one. Write v{volume} or Vol. {volume}.`;
  }
  const isLabelled = LABELLED_NUMBER.test(text);
  if (CONFUSES_KAVITA.test(isLabelled ? text : text.replace(NUMBER, '1'))) {
    return `Kavita would take a part of "${name}" for a volume, a special or another chapter.`;
  }
  // A number with no word before it is found only after the series' name, and where there is no other.
  if (!isLabelled && (/\d/.test(text) || !/\p{L}.* #?</u.test(text))) {
    return `Kavita would not find the chapter's number in "${name}". Write c{number} or Ch. {number}, after a space.`;
  }
  const read = readFileNumber(name, [seriesName]);
  if (read.kind === 'chapter' && read.value === number) return undefined;
  return `"${name}" would not be read as chapter ${number}.`;
}
