const KEEP_URL_MS = 60_000;

/** A plain link cannot carry the key, so a file is fetched first and then handed to the browser. */
export function saveFile(file: Blob, name: string): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
