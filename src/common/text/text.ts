/** Letters whose mark is no accent to Unicode. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = { ł: 'l', đ: 'd', ø: 'o', æ: 'ae', œ: 'oe' };

/** One line of at most `maxLength` UTF-16 units, for text that came from outside. */
export function oneLine(text: string, maxLength: number): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  const short = line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line;
  return short.replace(/\p{Cs}/gu, '');
}

/** The form in which texts are searched and compared. SQLite folds the case of ASCII only, so it is done here. */
export function foldCase(text: string): string {
  return text.normalize('NFKC').toUpperCase().toLowerCase().replaceAll('ς', 'σ');
}

/** As `foldCase`, and without what people leave out when they type: accents, and the curl of a quote. */
export function searchKey(text: string): string {
  return foldCase(text.replace(/[‘’‚‛ʼ´`′]/g, "'").replace(/[“”„‟″]/g, '"'))
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC')
    .replace(/[łđøæœ]/g, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .replace(/\p{Pd}/gu, '-');
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** "1 chapter", "2 chapters" */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

export function messageOf(error: unknown): string {
  return hasProperty(error, 'message') ? String(error.message) : String(error);
}

/** The `code` of a system or driver error, such as ENOSPC. */
export function codeOf(error: unknown): string | undefined {
  return hasProperty(error, 'code') ? String(error.code) : undefined;
}

/** True for a failure of the disk or the system, as opposed to one of a file's contents. */
export function isSystemError(error: unknown): boolean {
  return hasProperty(error, 'syscall');
}

function hasProperty<Name extends string>(value: unknown, name: Name): value is Record<Name, unknown> {
  return typeof value === 'object' && value !== null && name in value;
}
