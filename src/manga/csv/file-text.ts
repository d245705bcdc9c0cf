import { decodeText } from '../../common/text/decode-text.js';
import { UnreadableFileError } from './errors.js';
import { countLineEnds } from './records.js';

const SIGNATURES = [
  { hex: '504b0304', kind: 'a workbook (.xlsx, .ods) or another ZIP archive' },
  { hex: 'd0cf11e0', kind: 'an Excel workbook (.xls)' },
  { hex: '25504446', kind: 'a PDF' },
  { hex: '1f8b', kind: 'a gzip archive' },
];
const REMEDY = 'Save it as CSV (UTF-8).';
/** Some Windows tools end a file with it. */
const END_OF_FILE_MARK = '\x1a';

/** @throws UnreadableFileError if the bytes are not text. */
export function textOfFile(bytes: Buffer): string {
  const start = bytes.toString('hex', 0, 4);
  const signature = SIGNATURES.find(({ hex }) => start.startsWith(hex));
  if (signature) throw new UnreadableFileError(1, `the file is ${signature.kind}, not text. ${REMEDY}`);

  const text = decodeText(bytes);
  const zeroByte = text.indexOf('\0');
  if (zeroByte !== -1) {
    const line = countLineEnds(text.slice(0, zeroByte)) + 1;
    throw new UnreadableFileError(line, `the file holds binary data, not text. ${REMEDY}`);
  }
  return text.endsWith(END_OF_FILE_MARK) ? text.slice(0, -1) : text;
}
