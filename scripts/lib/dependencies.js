import { existsSync, readFileSync } from 'node:fs';
import { inProject, runNode } from './project.js';

/** npm writes this record last, so an interrupted first install has none. */
const INSTALL_RECORD = 'node_modules/.package-lock.json';

/** Installs what the lockfile lists, unless it is there already. `development` also requires the build and test tools. */
export function ensureInstalled({ development }) {
  if (isInstalled(development)) return;
  const npm = process.env.npm_execpath;
  if (!npm) throw new Error('Dependencies are missing or out of date. Run "npm install".');

  console.error('Installing dependencies. The first time, this can take a few minutes.');
  // Unlike `npm ci`, this keeps an SQLite driver that is already compiled. The other flags undo inherited settings:
  // NODE_ENV=production leaves the compiler out, and `npm pack --dry-run` would install nothing.
  runNode([npm, 'install', '--no-save', '--include=dev', '--dry-run=false']);
}

function isInstalled(development) {
  if (!existsSync(inProject(INSTALL_RECORD))) return false;
  const installed = readPackages(INSTALL_RECORD);
  return Object.entries(readPackages('package-lock.json')).every(([path, locked]) => {
    const isProject = path === '';
    const isForDevelopment = locked.dev || locked.devOptional;
    if (isProject || locked.optional || (isForDevelopment && !development)) return true;
    return installed[path]?.version === locked.version;
  });
}

function readPackages(lockfile) {
  return JSON.parse(readFileSync(inProject(lockfile), 'utf8')).packages;
}
