// A spreadsheet set to another delimiter splits our cells, so a formula can also begin after one of these.
const INNER_CELL_START = String.raw`(?<=[,;\t\r\n])`;
const SIGN = String.raw`[=+\-@＝＋－＠]`;

// Both look past apostrophes, so that a text which looks guarded gets a guard of its own and reads back unchanged.
const RISKY_START = String.raw`(?=['"]*(?:\s|${SIGN}))`;
const RISKY_INNER_START = String.raw`(?=['" ]*${SIGN})`;

const NEEDS_GUARD = new RegExp(`^${RISKY_START}|${INNER_CELL_START}${RISKY_INNER_START}`, 'g');
const GUARD = new RegExp(`^'${RISKY_START}|${INNER_CELL_START}'${RISKY_INNER_START}`, 'g');

/** Puts an apostrophe wherever a spreadsheet could see the start of a formula. */
export function guardFormulas(text: string): string {
  return text.replace(NEEDS_GUARD, "'");
}

/** The exact inverse of `guardFormulas`. Other apostrophes, as in `'Til Dawn`, stay. */
export function unguardFormulas(cell: string): string {
  return cell.includes("'") ? cell.replace(GUARD, '') : cell;
}
