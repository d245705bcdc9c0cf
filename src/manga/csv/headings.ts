import { type Column, COLUMNS } from './columns.js';
import { editDistance } from './edit-distance.js';

export interface Meaning {
  column: Column;
  isVague: boolean;
}

const MAX_HEADING_LENGTH = 80;

const MEANINGS = new Map<string, Meaning>();
for (const column of COLUMNS) {
  for (const name of [column.field, ...column.aliases]) MEANINGS.set(keyOf(name), { column, isVague: false });
  for (const name of column.vagueAliases ?? []) MEANINGS.set(keyOf(name), { column, isVague: true });
}

/** The column that a heading names, whatever its letter case, punctuation or plural. */
export function meaningOf(heading: string): Meaning | undefined {
  return isSetAside(heading) ? undefined : MEANINGS.get(keyOf(heading));
}

/** The column that an unknown heading was probably meant to name. */
export function resembledColumn(heading: string): Column | undefined {
  if (isSetAside(heading)) return undefined;
  const key = keyOf(heading);
  for (const [name, { column, isVague }] of MEANINGS) {
    if (!isVague && isMisspelling(key, name)) return column;
  }
  const words = heading.split(/[^\p{L}]+|(?<=\p{Ll})(?=\p{Lu})/u).map(keyOf);
  return COLUMNS.find((column) => column.hints.some((hint) => words.includes(hint)));
}

function isSetAside(heading: string): boolean {
  return heading.length > MAX_HEADING_LENGTH || heading.trimStart().startsWith('#');
}

export function keyOf(heading: string): string {
  const lettersAndDigits = heading.normalize('NFKD').replace(/[^\p{L}\d]/gu, '');
  return lettersAndDigits.toLowerCase().replace(/s$/, '');
}

function isMisspelling(key: string, name: string): boolean {
  // One letter away from a short name lies many an ordinary word.
  if (name.length < 5) return false;
  const allowed = name.length < 8 ? 1 : 2;
  if (Math.abs(key.length - name.length) > allowed) return false;
  return editDistance(key, name) <= allowed || sortLetters(key) === sortLetters(name);
}

function sortLetters(key: string): string {
  return key.split('').sort().join('');
}
