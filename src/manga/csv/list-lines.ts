const PADDING = /[,;\s]/;
/** With a checkbox, if it has one. A hyphen or a number needs its space, since `-Salt-` and `3.5 Crows` are titles. */
const BULLET = /^(?:[-*+>–—]\s+|[•◦▪‣·●○■\uf0b7]\s*|\d{1,5}[.)]\s+)?(?:\[[ xX]\]\s+|[☐☑✓✔]\s*)?/;

/** A spreadsheet pads a single column with the delimiters of its empty neighbours. */
export function withoutOuterDelimiters(text: string): string {
  let end = text.length;
  while (end > 0 && PADDING.test(text.charAt(end - 1))) end--;
  return text.slice(0, end).replace(/^[,;\s]+/, '');
}

export function withoutBullet(line: string): string {
  return line.replace(BULLET, '');
}
