import { randomBytes } from 'node:crypto';
import { createWriteStream, type Dirent } from 'node:fs';
import { chmod, mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { codeOf } from '../text/text.js';

type Content = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const PART_FILE = /^\.[\w.]+-[\da-f]{12}\.part$/;

/** Most pages are then read or written in one call. */
export const FILE_BUFFER_BYTES = 1024 * 1024;

function isAbsent(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR'].includes(codeOf(error) ?? '');
}

/** Gives `fallback` if what is asked for does not exist. */
export async function unlessAbsent<Result, Fallback>(
  pending: Promise<Result>,
  fallback: Fallback,
): Promise<Result | Fallback> {
  try {
    return await pending;
  } catch (error) {
    if (isAbsent(error)) return fallback;
    throw error;
  }
}

export function entriesOf(folder: string): Promise<Dirent[]> {
  return unlessAbsent(readdir(folder, { withFileTypes: true }), []);
}

/** Node's own recursive `mkdir` reports a read-only disk as ENOENT. */
export async function makeFolder(path: string, hasParent = false): Promise<void> {
  try {
    await mkdir(path);
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return;
    if (codeOf(error) !== 'ENOENT' || hasParent || dirname(path) === path) throw error;
    await makeFolder(dirname(path));
    await makeFolder(path, true);
  }
}

/** For files that hold secrets. Some may not exist, and some shares have no modes. */
export async function keepPrivate(paths: readonly string[]): Promise<void> {
  for (const path of paths) await chmod(path, 0o600).catch(() => undefined);
}

export function saveStream(content: Content, path: string): Promise<void> {
  return pipeline(content, createWriteStream(path, { highWaterMark: FILE_BUFFER_BYTES }));
}

export function isPartFile(name: string): boolean {
  return PART_FILE.test(name);
}

/** Writes to a hidden file that no reader picks up, syncs it to disk, and gives its path. */
export async function writePart(
  folder: string,
  label: string,
  content: Content,
  signal?: AbortSignal,
): Promise<string> {
  const path = join(folder, `.${label}-${randomBytes(6).toString('hex')}.part`);
  try {
    await pipeline(
      content,
      createWriteStream(path, { flags: 'wx', flush: true, highWaterMark: 4 * FILE_BUFFER_BYTES }),
      {
        signal,
      },
    );
    return path;
  } catch (error) {
    await rm(path, { force: true }).catch(() => undefined);
    throw error;
  }
}

/** Gives a part its name, in a way that survives a power cut. */
export async function finishPart(part: string, path: string): Promise<void> {
  await rename(part, path);
  // Windows and some shares cannot sync a folder.
  const folder = await open(dirname(path)).catch(() => null);
  await folder?.sync().catch(() => undefined);
  await folder?.close();
}

/** The file appears whole or not at all. */
export async function writeWhole(path: string, content: Content): Promise<void> {
  await finishPart(await writePart(dirname(path), 'file', content), path);
}
