import { distinct } from '../common/lists.js';
import type { Notice } from '../model/notice.js';

/** For a series that has nothing to give in the `wanted` language: names the others that it is `offered` in, if any. */
export function otherLanguageNotices(wanted: string, offered: readonly (string | null | undefined)[]): Notice[] {
  const others = distinct(offered.flatMap((language) => (language && language !== wanted ? [language] : []))).sort();
  if (others.length === 0) return [];
  const message = `No chapter can be had in ${wanted}, but there are chapters in ${others.join(', ')}.`;
  return [{ kind: 'other_language', message: `${message} Change the series' language to fetch those.` }];
}
