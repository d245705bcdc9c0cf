/** Decodes a text file as editors and spreadsheets save it: UTF-8 or UTF-16, marked or not, else Windows-1252. */
export function decodeText(bytes: Buffer): string {
  const utf16 = detectUtf16(bytes);
  if (utf16) return new TextDecoder(utf16).decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return decodeWindows1252(bytes);
  }
}

function detectUtf16(bytes: Buffer): 'utf-16le' | 'utf-16be' | null {
  const [first, second] = bytes;
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  // Without a mark, an ASCII first character gives the byte order away.
  if (first && second === 0) return 'utf-16le';
  if (first === 0 && second) return 'utf-16be';
  return null;
}

function decodeWindows1252(bytes: Buffer): string {
  // Outside streaming mode, some Node versions take a Latin-1 shortcut that loses € and curly quotes.
  const decoder = new TextDecoder('windows-1252');
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}
