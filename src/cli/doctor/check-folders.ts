import { accessSync, constants, existsSync, statfsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Logger } from '@nestjs/common';
import { currentUser } from '../../common/files/storage-errors.js';
import { codeOf, messageOf } from '../../common/text/text.js';
import type { Settings } from '../../config/settings.js';
import { SiteProfiles } from '../../sources/html/profiles/site-profiles.js';
import { failed, type Finding, ok, warning } from './finding.js';

const GIGABYTE = 1000 ** 3;

export async function checkFolders(settings: Settings): Promise<Finding[]> {
  return [
    checkFolder('Data folder', settings.dataFolder, 'DATABASE_PATH'),
    ...(settings.backendUrl ? [] : [checkFolder('Library', settings.libraryPath, 'LIBRARY_PATH')]),
    ...(await checkProfiles(settings)),
  ];
}

/** A folder that is missing is fine if the server can create it. */
function checkFolder(name: string, folder: string, setting: string): Finding {
  const existing = nearestExisting(folder);
  if (!statSync(existing).isDirectory()) {
    return failed(name, `${existing} is a file, where a folder is needed.`, `Move it away, or change ${setting}.`);
  }
  try {
    accessSync(existing, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    const message = `${currentUser()} cannot write ${existing} (${codeOf(error) ?? messageOf(error)}).`;
    return failed(name, message, `Give this user the folder (chown), or change ${setting}.`);
  }

  const { bavail: freeBlocks, bsize: blockBytes } = statfsSync(existing);
  const freeGigabytes = (freeBlocks * blockBytes) / GIGABYTE;
  const state = existing === folder ? 'can be written' : 'will be created';
  const message = `${folder} ${state}, with ${freeGigabytes.toFixed(1)} GB free.`;
  return freeGigabytes < 1 ? warning(name, message, `Free some space, or change ${setting}.`) : ok(name, message);
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}

async function checkProfiles(settings: Settings): Promise<Finding[]> {
  const name = 'Site profiles';
  // Each problem would be logged as well.
  Logger.overrideLogger(false);
  const profiles = new SiteProfiles(settings);
  await profiles.reload();
  if (profiles.problems.length === 0) return [ok(name, `In use: ${profiles.names().join(', ')}.`)];
  const remedy = `Correct it in ${settings.siteProfilesPath}.`;
  return profiles.problems.map(({ file, message }) => failed(name, `${file}: ${message}`, remedy));
}
