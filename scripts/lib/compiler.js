import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ROOT, inProject, runNode } from './project.js';

export const COMPILER = inProject('node_modules/typescript/bin/tsc');
export const BUNDLER = inProject('node_modules/vite/bin/vite.js');
export const BUNDLE_DASHBOARD = [BUNDLER, 'build', 'dashboard', '--logLevel', 'warn'];
export const SERVER = inProject('dist/src/main.js');

const SOURCE_FOLDERS = ['src', 'migrations', 'dashboard'];
const BUILD_SETTINGS = ['tsconfig.json', 'package-lock.json'];
const FINGERPRINT_FILE = inProject('dist/.fingerprint');

export function build() {
  console.error('Building.');
  // Taken first, so that a file edited during the build counts as changed.
  const fingerprint = fingerprintSources();
  removeBuild();
  runNode([COMPILER]);
  runNode(BUNDLE_DASHBOARD);
  chmodSync(SERVER, 0o755);
  writeFileSync(FINGERPRINT_FILE, fingerprint);
}

export function removeBuild() {
  rmSync(inProject('dist'), { recursive: true, force: true });
}

export function isBuildCurrent() {
  if (!existsSync(SERVER) || !existsSync(FINGERPRINT_FILE)) return false;
  return readFileSync(FINGERPRINT_FILE, 'utf8') === fingerprintSources();
}

/** By name and content, because modification times miss a deleted file and change with every switch of branch. */
function fingerprintSources() {
  const hash = createHash('sha256');
  for (const path of [...BUILD_SETTINGS, ...SOURCE_FOLDERS.flatMap(listSources)]) {
    hash.update(`\0${path}\0`).update(readFileSync(inProject(path)));
  }
  return hash.digest('hex');
}

function listSources(folder) {
  return readdirSync(inProject(folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.spec.ts'))
    .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)))
    .sort();
}
