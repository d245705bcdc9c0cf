const MAX_FOLDER_BYTES = 120;
export const FORBIDDEN = /[<>:"/\\|?*\p{Cc}\p{Cs}\p{Bidi_Control}]/gu;
const RESERVED_ON_WINDOWS = /^(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)/i;
/** What systems, network drives and sync tools keep in a library. A title may begin with any of their signs. */
const CLUTTER = new RegExp(
  [
    String.raw`^[.@#$](?:recycle(?:\.bin)?|snapshots?|trash(?:es|-\d+)?|te?mp|cache|thumbnails|git|sync|zfs)$`,
    String.raw`^[.@](?:eaDir|Recently-Snapshot|sharebin|Transcode|qpkg|caltrash|st(?:versions|folder)|AppleDouble|yacreaderlibrary)$`,
    String.raw`^\.[_@]|^@__|^(?:__MACOSX|lost\+found|System Volume Information)$|_tmp$`,
  ].join('|'),
  'i',
);

/** System folders, and another tool's unfinished work. */
export const isClutterFolder = (name: string): boolean => CLUTTER.test(name);

/** A name that Linux, macOS and Windows all take, and that Komga and Kavita do not pass over. */
export function portableName(title: string, maxBytes = MAX_FOLDER_BYTES): string {
  const name = portableText(title, maxBytes) || 'Untitled';
  const seen = isClutterFolder(name) ? `${name}_` : name;
  return RESERVED_ON_WINDOWS.test(name) ? `_${seen}` : seen;
}

/** What of a text may stand inside a name, which may be nothing. */
export function portableText(text: string, maxBytes: number): string {
  const plain = text
    .normalize('NFC')
    .replace(FORBIDDEN, ' ')
    .replace(/\s+/g, ' ')
    .replace(/\.{2,}/g, '.');
  const visible = plain.replace(/^[.@# ]+/, '');
  return cutToBytes(visible, maxBytes).replace(/[. ]+$/, '');
}

function cutToBytes(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes));
  return text.slice(0, read);
}
