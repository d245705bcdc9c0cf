import { normaliseSeriesUrl } from '../../common/urls.js';
import { withoutInvisibles } from '../../manga/csv/cell-formats.js';
import { looksLikeUrl } from '../../manga/csv/looks-like-url.js';

/** Room for the longest title and the longest URL. */
const MAX_LINE_LENGTH = 2600;
const MARKDOWN_LINK = /^\[(.*)\]\((\S+)\)/;
const URL_IN_TEXT = /https?:\/\/[^\s<>"]+/i;
const SEPARATORS_BEFORE_URL = /[\s,;|:<(–—-]/;

/** Reads a title, a URL, or a title with its URL. */
export function readTitleLine(line: string): { title: string; url?: string } {
  const text = withoutInvisibles(line.slice(0, MAX_LINE_LENGTH)).trim();
  const { title, address } = split(text);
  const url = address && normaliseSeriesUrl(address);
  return url ? { title, url } : { title: text };
}

function split(text: string): { title: string; address?: string } {
  if (looksLikeUrl(text) && !/\s/.test(text)) return { title: '', address: text };
  const [, label = '', target] = MARKDOWN_LINK.exec(text) ?? [];
  if (target && looksLikeUrl(target)) return { title: label, address: target };

  const found = URL_IN_TEXT.exec(text);
  if (!found) return { title: text };
  let end = found.index;
  while (end > 0 && SEPARATORS_BEFORE_URL.test(text.charAt(end - 1))) end--;
  const isInBrackets = text[found.index - 1] === '(';
  // What follows a URL is as often a note as a title.
  return { title: text.slice(0, end), address: found[0].replace(isInBrackets ? /\)[,;.]?$/ : /[,;]$/, '') };
}
