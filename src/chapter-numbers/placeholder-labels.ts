import { foldText } from './fold-text.js';

const LABEL = '(coming soon|raws?|spoilers?|preview|muy pronto|proximamente|em breve|segera hadir|spoiler raw)';
/** At the title's end, in brackets, or before the chapter word. In "Raw Deal" it is a word like any other. */
const LABELLED = new RegExp(
  [
    String.raw`(?:^|[\d:|\p{Pd}] ?)${LABEL}[.! ]*$`,
    String.raw`[([【] ?${LABEL}[.! ]*[)\]】]`,
    String.raw`^${LABEL}[ :\p{Pd}]+(?:ch|ep|#?\d)`,
  ].join('|'),
  'u',
);

export function hasPlaceholderLabel({ title }: { title: string | null }): boolean {
  return title !== null && LABELLED.test(foldText(title));
}

/** The preview of chapter 4 has that number, though the word elsewhere marks an extra. */
export function withoutPlaceholderLabel(title: string): string {
  return hasPlaceholderLabel({ title })
    ? title.replace(new RegExp(String.raw`[([]?\b${LABEL}\b[)\]]?`, 'giu'), '').trim()
    : title;
}
