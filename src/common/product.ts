import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// This file lies one folder deeper once it is built.
const ROOT = new URL(
  existsSync(new URL('../../package.json', import.meta.url)) ? '../../' : '../../../',
  import.meta.url,
);

export const PRODUCT_NAME = 'scraper-worker';
export const PRODUCT_VERSION = readVersion();

/** The path of a file that is shipped with the product. */
export function inPackage(path: string): string {
  return fileURLToPath(new URL(path, ROOT));
}

function readVersion(): string {
  const manifest = inPackage('package.json');
  return existsSync(manifest) ? (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version : 'unknown';
}
