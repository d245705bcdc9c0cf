import { randomBytes } from 'node:crypto';
import { mkdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { type FileLock, tryLock } from '../common/files/file-lock.js';
import { entriesOf, unlessAbsent } from '../common/files/files.js';
import { asStorageOutage, ensureWritableFolder } from '../common/files/storage-errors.js';
import { inspectImage } from '../common/images/inspect-image.js';
import type { Service } from '../common/service-error.js';
import { assertWithin, CHAPTER_PAGES } from '../common/size-limits.js';
import { Settings } from '../config/settings.js';
import { PageWriter } from './page-writer.js';
import type { LocalArchive } from './source.js';

export const SPOOL: Service = { key: 'spool', name: 'the data folder' };

const TOKEN = /^[\da-f]{32}$/;

export interface Page {
  name: string;
  path: string;
}

/** Holds a chapter's pages on disk between fetching and publishing, in one folder for each archive. */
@Injectable()
export class Spool implements OnApplicationShutdown {
  /** This process's alone. */
  private readonly root: string;
  private readonly lock: FileLock | null = null;
  /** Made by this process and not yet removed. Others were not synced to disk, so a crash may have cut them. */
  private readonly ownTokens = new Set<string>();

  constructor(settings: Settings) {
    this.root = join(settings.dataFolder, 'spool');
    if (!settings.databaseUrl) return;
    // Workers may share a data folder, so each takes the first spool in it that no other has.
    ensureWritableFolder(settings.dataFolder, 'DATABASE_PATH');
    for (let number = 1; !this.lock; number++) {
      this.root = join(settings.dataFolder, number === 1 ? 'spool' : `spool-${number}`);
      this.lock = tryLock(`${this.root}.lock`);
    }
  }

  onApplicationShutdown(): void {
    this.lock?.close();
  }

  /** `fill` adds every page. If it fails, nothing is left. */
  async collect(pageCount: number, fill: (pages: PageWriter) => Promise<void>): Promise<LocalArchive> {
    if (pageCount === 0) throw new Error('The chapter has no pages.');
    assertWithin(CHAPTER_PAGES, pageCount, 'The chapter');
    const token = randomBytes(16).toString('hex');
    this.ownTokens.add(token);
    try {
      await mkdir(this.folderOf(token), { recursive: true });
      await fill(new PageWriter(this.folderOf(token)));
      return { token, pageCount };
    } catch (error) {
      await this.remove(token);
      throw asStorageOutage(error, SPOOL, this.root);
    }
  }

  /** In reading order. */
  async pagesOf(token: string): Promise<Page[]> {
    const folder = this.folderOf(token);
    const names = (await entriesOf(folder)).map(({ name }) => name).sort();
    return names.map((name) => ({ name, path: join(folder, name) }));
  }

  async isWhole({ token, pageCount }: LocalArchive): Promise<boolean> {
    const pages = await this.pagesOf(token);
    if (pages.length !== pageCount) return false;
    if (this.ownTokens.has(token)) return true;
    try {
      for (const { path } of pages) await inspectImage(path);
      return true;
    } catch {
      return false;
    }
  }

  /** Never fails: what cannot go now is left to `sweep`. */
  async remove(token: string): Promise<void> {
    await rm(this.folderOf(token), { recursive: true, force: true }).catch(() => undefined);
    this.ownTokens.delete(token);
  }

  /** Removes the archives that nothing uses. This process may still be filling its own, unless last written before `timeMs`. */
  async sweep(timeMs: number, isInUse: (token: string) => Promise<boolean>): Promise<void> {
    for (const { name } of await entriesOf(this.root)) {
      if (!TOKEN.test(name)) continue;
      const written = await unlessAbsent(stat(this.folderOf(name)), null);
      const mayBeFilling = this.ownTokens.has(name) && (written?.mtimeMs ?? 0) >= timeMs;
      if (written && !mayBeFilling && !(await isInUse(name))) await this.remove(name);
    }
  }

  private folderOf(token: string): string {
    return join(this.root, token);
  }
}
