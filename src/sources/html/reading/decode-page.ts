import { decodeText } from '../../../common/text/decode-text.js';

const CHARSET = /charset\s*=\s*["']?\s*([\w:.-]+)/i;
const META_TAG = /<meta\s[^<>]*/gi;
/** The standard says 1,024, but themes put scripts before the declaration. */
const DECLARATION_BYTES = 8192;
const BYTE_ORDER_MARKS = { efbbbf: 'utf-8', fffe: 'utf-16le', feff: 'utf-16be' };

export interface DecodedPage {
  html: string;
  /** Absent if nothing declared one. */
  charset: string | undefined;
}

/** Goes by the byte order mark, the header, a `meta` tag, and `inherited` from the page that a fragment is for. */
export function decodePage(bytes: Buffer, contentType: string | undefined, inherited?: string): DecodedPage {
  const charset = markedIn(bytes) ?? declaredIn(contentType ?? '') ?? declaredInMeta(bytes) ?? inherited;
  if (!charset) return { html: decodeText(bytes), charset };
  // Outside streaming mode, some Node versions read Windows-1252 as Latin-1.
  const decoder = new TextDecoder(charset);
  return { html: decoder.decode(bytes, { stream: true }) + decoder.decode(), charset };
}

function markedIn(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 3);
  return Object.entries(BYTE_ORDER_MARKS).find(([mark]) => start.startsWith(mark))?.[1];
}

function declaredInMeta(bytes: Buffer): string | undefined {
  const start = bytes.toString('latin1', 0, DECLARATION_BYTES).replace(/<!--.*?(?:-->|$)/gs, '');
  const charset = start.match(META_TAG)?.map(declaredIn).find(Boolean);
  // A tag that could be read as ASCII is not in UTF-16, whatever it says.
  return charset?.startsWith('utf-16') ? 'utf-8' : charset;
}

function declaredIn(text: string): string | undefined {
  const label = CHARSET.exec(text)?.[1];
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}
