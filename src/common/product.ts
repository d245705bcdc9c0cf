import { existsSync, readFileSync } from 'node:fs';

export const PRODUCT_NAME = 'scraper-worker';
export const PRODUCT_VERSION = readVersion();

function readVersion(): string {
  // This file lies one folder deeper once it is built.
  const places = ['../../package.json', '../../../package.json'].map((path) => new URL(path, import.meta.url));
  const manifest = places.find((place) => existsSync(place));
  if (!manifest) return 'unknown';
  return (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version;
}
