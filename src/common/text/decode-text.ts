import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';
import type { SnifferOptions } from 'encoding-sniffer/sniffer';

export const BYTE_ORDER_MARK_BYTES = 3;

/** Reads UTF-8, marked UTF-16 and declared charsets. Anything else is Windows-1252, unless `options` says otherwise. */
export function decodeMarkup(
  bytes: Buffer,
  { defaultEncoding = 'windows-1252', ...options }: SnifferOptions = {},
): string {
  return decodeBuffer(bytes, { ...options, defaultEncoding: isUtf8(bytes) ? 'utf-8' : defaultEncoding });
}

/** For what is not HTML or XML, in which a `<meta charset>` is only text. */
export function decodeText(bytes: Buffer): string {
  return decodeMarkup(bytes, { maxBytes: BYTE_ORDER_MARK_BYTES });
}
