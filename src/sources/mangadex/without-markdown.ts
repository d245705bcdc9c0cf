import { Parser } from 'htmlparser2';
import { Marked } from 'marked';

/** No more than a summary keeps, which also bounds the parser's work. */
const MAX_LENGTH = 10_000;
/** Older summaries are in BBCode. */
const BB_CODE = /\[\/?(?:[biu*]|hr|url|spoiler|center|quote|code|list|h[1-4])(?:=[^\]\n]*)?\]/gi;
const SPOILER = /\|\|([^|]+)\|\|/g;
/** MangaDex takes `**Note: **` for bold, which the standard does not. */
const LOOSE_BOLD = /\*\*([^*\n]+)\*\*/g;
/** The standard would drop these signs, which are meant as they stand: `~sigh~`, `5*3*2`. */
const PLAIN_SIGN = /(?<![~\\])~(?!~)|(?<=\d)\*(?=\d)/g;
const LINE_BREAK = /^<br ?\/?>\s*$/i;

// MangaDex shows no HTML, and titles are often written in angle brackets.
const markdown = new Marked({
  renderer: { html: ({ text }) => (LINE_BREAK.test(text) ? '\n' : text.replaceAll('<', '&lt;')), br: () => '\n' },
});

/** What a reader of the rendered summary sees, with one line for each paragraph. */
export function withoutMarkdown(summary: string): string {
  const standard = summary
    .slice(0, MAX_LENGTH)
    .replace(BB_CODE, '')
    .replace(SPOILER, '$1')
    .replace(LOOSE_BOLD, '$1')
    .replace(PLAIN_SIGN, '\\$&');
  const html = markdown.parse(standard, { async: false });
  let text = '';
  new Parser({ ontext: (part) => (text += part) }).end(html);
  return text.replace(/\n{2,}/g, '\n').trim();
}
