import { posix } from 'node:path';
import { titleKey, YEAR_AT_END } from './names.js';

const COPY_AT_END = / \(\d+\)$/;

/** The ways in which a folder's name may be a title. */
export interface FolderName {
  whole: string;
  wholeKey: string;
  undated: string;
  undatedKey: string;
  year: number | null;
  /** Without a copy's number, as in `Title (2)`. */
  unnumberedKey: string;
}

export function readFolderName(path: string): FolderName {
  const whole = posix.basename(path);
  const [undated, unnumbered] = [whole.replace(YEAR_AT_END, '') || whole, whole.replace(COPY_AT_END, '')];
  const wholeKey = titleKey(whole);
  const keyOf = (name: string): string => (name === whole ? wholeKey : titleKey(name));
  const year = Number(YEAR_AT_END.exec(whole)?.[1]) || null;
  return { whole, wholeKey, undated, undatedKey: keyOf(undated), year, unnumberedKey: keyOf(unnumbered) };
}
