import { accessSync, constants, mkdirSync } from 'node:fs';
import { type Service, ServiceError } from '../service-error.js';
import { StartupError } from '../startup-error.js';
import { codeOf, messageOf } from '../text/text.js';

const DISK_PROBLEMS: Record<string, string> = {
  ENOSPC: 'is on a full disk',
  EDQUOT: 'is over its disk quota',
  EROFS: 'is on a read-only disk',
  EACCES: 'denies permission',
  EPERM: 'denies permission',
  EIO: 'is on a disk that reports errors',
  ESTALE: 'is on a share that has gone away',
  ENOTCONN: 'is on a share that has gone away',
};

/** For errors about files, since in a container it is the uid that has to match. */
export function currentUser(): string {
  const uid = process.getuid?.();
  return uid === undefined ? 'this user' : `uid ${uid}`;
}

function remedyFor(error: unknown, folder: string): string {
  return `${currentUser()} must be able to read and write ${folder} (${codeOf(error) ?? messageOf(error)}).`;
}

/** Turns a fault of the disk, which would hit every chapter alike, into an outage. Other errors stay as they are. */
export function asStorageOutage(error: unknown, service: Service, folder: string): unknown {
  const summary = DISK_PROBLEMS[codeOf(error) ?? ''];
  if (!summary) return error;
  const detail = remedyFor(error, folder);
  return new ServiceError({ service, fault: 'down', summary, detail, hadNoEffect: true }, { cause: error });
}

/** @throws StartupError that names the setting, the folder and the uid. */
export function ensureWritableFolder(folder: string, setting: string): void {
  try {
    mkdirSync(folder, { recursive: true });
    accessSync(folder, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch (error) {
    throw new StartupError(`${setting}: ${remedyFor(error, folder)}`, { cause: error });
  }
}
