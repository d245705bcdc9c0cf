import { isUtf8 } from 'node:buffer';
import { decodeText } from '../../common/text/decode-text.js';
import { UnreadableFileError } from './errors.js';
import { countLineEnds } from './records.js';

const SIGNATURES = [
  { hex: '504b0304', kind: 'a workbook (.xlsx, .ods) or another ZIP archive' },
  { hex: 'd0cf11e0', kind: 'an Excel workbook (.xls)' },
  { hex: '25504446', kind: 'a PDF' },
  { hex: '1f8b', kind: 'a gzip archive' },
];
const UTF8_MARK_HEX = 'efbbbf';
const REMEDY = 'Save it as CSV (UTF-8).';
/** Some Windows tools end a file with it. */
const END_OF_FILE_MARK = '\x1a';

/** @throws UnreadableFileError if the bytes are not text. */
export function textOfFile(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  const kind = kindOfBinary(bytes);
  if (kind) throw new UnreadableFileError(1, `the file is ${kind}, not text. ${REMEDY}`);

  const text = decodeText(bytes);
  if (text.includes('\0')) {
    throw new UnreadableFileError(lineOf('\0', text), `the file holds binary data, not text. ${REMEDY}`);
  }
  // Read as Windows-1252, every accent on the other lines would come out garbled.
  if (start.startsWith(UTF8_MARK_HEX) && !isUtf8(bytes)) {
    const line = lineOf('\ufffd', bytes.toString());
    throw new UnreadableFileError(line, `the file begins as UTF-8, but this line is in another encoding. ${REMEDY}`);
  }
  return text.endsWith(END_OF_FILE_MARK) ? text.slice(0, -1) : text;
}

/** Completes "the file is", for the kinds of file that people mistake for a table. */
export function kindOfBinary(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 4);
  return SIGNATURES.find(({ hex }) => start.startsWith(hex))?.kind;
}

function lineOf(character: string, text: string): number {
  return countLineEnds(text.slice(0, text.indexOf(character))) + 1;
}
