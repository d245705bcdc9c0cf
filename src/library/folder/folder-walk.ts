import type { Dirent } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { entriesOf } from '../../common/files/files.js';
import { isVolumeName } from '../../chapter-numbers/file-number.js';
import { codeOf } from '../../common/text/text.js';
import { LibraryRoot } from './library-root.js';
import { isArchiveName, isClutterFolder, isHiddenIn, isPageName, YEAR_AT_END } from './names.js';

const MAX_DEPTH = 4;
/** Some disks count time in steps this long, so a change within one leaves no trace. */
const TIME_STEP_MS = 2000;

type Paths = Pick<ReadonlySet<string>, 'has'>;

/** Paths are from the library's root. */
export interface Walk {
  unclaimed: string[];
  claimed: string[];
  /** The folders that hold others, and how many. */
  shelves: Map<string, number>;
}

/** Finds the folders that hold a series, however other tools nested them. */
@Injectable()
export class FolderWalk {
  /** Folders seen to hold only chapters. They are read again only once this time of change is no longer theirs. */
  private readonly leaves = new Map<string, number>();

  constructor(private readonly root: LibraryRoot) {}

  /** Those in `claimed` are not entered. */
  async walk(claimed: Paths): Promise<Walk> {
    const walk: Walk = { unclaimed: [], claimed: [], shelves: new Map() };
    const visitAll = async (path: string, names: readonly string[], depth: number): Promise<void> => {
      if (names.length > 0) walk.shelves.set(path, names.length);
      for (const name of names) await visit(posix.join(path, name), depth + 1);
    };
    const visit = async (path: string, depth: number): Promise<void> => {
      if (claimed.has(path)) return void walk.claimed.push(path);
      const changedAt = (await stat(this.root.resolve(path)).catch(() => null))?.mtimeMs ?? NaN;
      if (this.leaves.get(path) === changedAt) return void walk.unclaimed.push(path);
      const { isSeries, isLeaf, nested } = await this.inspect(path, claimed);
      if (isLeaf && Date.now() - changedAt > TIME_STEP_MS) this.leaves.set(path, changedAt);
      if (isSeries) walk.unclaimed.push(path);
      if (depth < MAX_DEPTH) await visitAll(path, nested, depth);
    };
    await visitAll('', await subfolders(this.root.path, await entriesOf(this.root.path)), 0);
    walk.unclaimed.sort();
    return walk;
  }

  private async inspect(
    path: string,
    skipped: Paths,
  ): Promise<{ isSeries: boolean; isLeaf: boolean; nested: string[] }> {
    const [folder, ownName] = [this.root.resolve(path), posix.basename(path)];
    const entries = await readableEntries(folder);
    const others: string[] = [];
    let hasChapters = entries.some(({ name }) => isArchiveName(name) && !isHiddenIn(ownName, name));
    for (const name of await subfolders(folder, entries)) {
      if (!name.startsWith('.') && (await isImageFolder(join(folder, name)))) hasChapters = true;
      else others.push(name);
    }
    const isLeaf = hasChapters && others.length === 0;

    // Volumes that are series in their own right leave nothing for the folder above them.
    const isVolume = (name: string): boolean => isVolumeName(name, [ownName, ownName.replace(YEAR_AT_END, '')]);
    const hasTakenVolume = others.some((name) => skipped.has(posix.join(path, name)) && isVolume(name));
    const nested = others.filter((name) => hasTakenVolume || !isVolume(name));
    const hasContents = hasChapters || nested.length < others.length;
    // A title may begin with a dot, but what else lies in a hidden folder is some program's.
    if (ownName.startsWith('.')) return { isSeries: hasContents, isLeaf, nested: [] };
    return { isSeries: hasContents || nested.every((name) => name.startsWith('.')), isLeaf, nested };
  }
}

/** Archives that lie in the library's root, and so in no series' folder. */
export async function countLooseFiles(root: string): Promise<number> {
  const entries = await entriesOf(root);
  return entries.filter((entry) => !entry.isDirectory() && isArchiveName(entry.name) && !isHiddenIn('', entry.name))
    .length;
}

export async function subfolders(parent: string, entries: Dirent[]): Promise<string[]> {
  const names: string[] = [];
  for (const entry of entries.filter(({ name }) => !isClutterFolder(name))) {
    const target = entry.isSymbolicLink() ? await stat(join(parent, entry.name)).catch(() => null) : entry;
    if (target?.isDirectory()) names.push(entry.name);
  }
  return names;
}

/** A chapter kept as loose images. Artwork that lies beside archives or subfolders does not make one. */
export async function isImageFolder(folder: string): Promise<boolean> {
  const entries = await readableEntries(folder);
  const holdsChapters = (entry: Dirent): boolean =>
    isArchiveName(entry.name) || (entry.isDirectory() && !isClutterFolder(entry.name) && !entry.name.startsWith('.'));
  return entries.some(({ name }) => isPageName(name)) && !entries.some(holdsChapters);
}

/** Someone else's private folder in the library is no outage. */
export async function readableEntries(folder: string): Promise<Dirent[]> {
  try {
    return await entriesOf(folder);
  } catch (error) {
    if (codeOf(error) === 'EACCES') return [];
    throw error;
  }
}
