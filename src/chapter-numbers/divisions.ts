import { foldText } from './fold-text.js';
import { anyWord, UNITS, VOLUME_WORDS } from './words.js';

const SEASON_WORDS = [
  'season',
  'saison',
  'temporada',
  'stagione',
  'staffel',
  'sezon',
  'musim',
  'mùa',
  'сезон',
  'الموسم',
  'ซีซั่น',
  'ภาค',
  '시즌',
  'シーズン',
];

const numberAfter = (words: readonly string[], initial: string): string =>
  String.raw`(?:${anyWord(words.map(foldText))}[ .:_-]{0,2}|(?<![\p{L}\d'’])${initial})(\d{1,3})(?!\d)`;
const SEASON = new RegExp(
  String.raw`(\d{1,3})(?:(?:st|nd|rd|th) season|\. (?:sezon|staffel)|[季부])|${numberAfter(SEASON_WORDS, 's')}`,
  'u',
);
const VOLUME = new RegExp(String.raw`(\d{1,3})[${UNITS.volume}]|${numberAfter(VOLUME_WORDS, 'v')}`, 'u');

/** The parts of a series that a chapter is said to be in. */
export interface Divisions {
  season: number | null;
  volume: number | null;
}

/** From the source's own field or heading, else the title, else the part of the URL that follows the series'. */
export function readDivisions(
  clues: { volume?: string | null; title: string | null; url: string },
  seriesSlug: string,
): Divisions {
  const field = foldText(clues.volume ?? '');
  const path = clues.url.replace(/^\w+:\/\/[^/]*/, '').toLowerCase();
  const texts = [
    field,
    foldText(clues.title ?? ''),
    seriesSlug ? (path.split(seriesSlug.toLowerCase()).at(-1) ?? '') : path,
  ];
  const first = (pattern: RegExp): number | null => {
    const [, before, after] = texts.map((text) => pattern.exec(text)).find(Boolean) ?? [];
    return (before ?? after) === undefined ? null : Number(before ?? after);
  };
  return { season: first(SEASON), volume: /^\d+(?:\.\d+)?$/.test(field) ? Number(field) : first(VOLUME) };
}
