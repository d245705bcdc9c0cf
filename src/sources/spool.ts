import { createHash, randomBytes } from 'node:crypto';
import { mkdir, rename, rm, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { type FileLock, tryLock } from '../common/files/file-lock.js';
import { entriesOf, makeFolder, unlessAbsent } from '../common/files/files.js';
import { asStorageOutage, ensureWritableFolder } from '../common/files/storage-errors.js';
import { PausedError, type Service, ServiceError } from '../common/service-error.js';
import { assertWithin, CHAPTER_PAGES } from '../common/size-limits.js';
import { UUID_PATTERN } from '../common/uuid.js';
import { Settings } from '../config/settings.js';
import { checkPage, checksumIn } from '../images/page-checks.js';
import { PageMemory } from './page-memory.js';
import { type HeldPage, PageWriter } from './page-writer.js';
import type { LocalArchive } from './source.js';

export const SPOOL: Service = { key: 'spool', name: 'the data folder' };

/** An archive's token, or the id of a task whose pages are kept for its next attempt. */
const FOLDER_NAME = new RegExp(`^(?:[\\da-f]{32}|${UUID_PATTERN})$`);

export interface Page {
  name: string;
  path: string;
}

/** Lets a task's next attempt go on from the pages that this one got. */
export interface Resumable {
  taskId: string;
  pageIds: readonly string[];
  /** An attempt that was called off keeps nothing. */
  signal: AbortSignal;
}

/** Keeps a chapter's pages between fetching and publishing, in one folder for each archive. */
@Injectable()
export class Spool implements OnApplicationShutdown {
  /** This process's alone. */
  private readonly root: string;
  private readonly lock: FileLock | null = null;
  /** Made by this process and not yet removed. Others were not synced to disk, so a crash may have cut them. */
  private readonly ownTokens = new Set<string>();

  /** Of the archives that may have pages in memory. */
  private readonly writers = new Map<string, PageWriter>();
  private memory?: PageMemory;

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

  /** For a library that takes its pages through `withContents`. A crash then costs the chapters that were being published. */
  holdPagesInMemory(): void {
    this.memory ??= new PageMemory();
  }

  onApplicationShutdown(): void {
    this.lock?.close();
  }

  /**
   * `fill` adds every page that the writer lacks. If it fails, nothing is left, but for the good pages of a `resumable`
   * that a service failed, or that was paused.
   * @throws NoChapterError if the pages are blanks, or mostly one picture.
   */
  async collect(
    pageCount: number,
    fill: (pages: PageWriter) => Promise<void>,
    resumable?: Resumable,
  ): Promise<LocalArchive> {
    if (pageCount === 0) throw new Error('The chapter has no pages.');
    assertWithin(CHAPTER_PAGES, pageCount, 'The chapter');
    const token = randomBytes(16).toString('hex');
    const pages = new PageWriter(this.folderOf(token), await this.memory?.take());
    this.writers.set(token, pages);
    const resumes = resumable !== undefined && FOLDER_NAME.test(resumable.taskId);
    this.ownTokens.add(token);
    try {
      if (resumes && (await this.takeKeptPages(resumable, token))) await pages.resume();
      else await makeFolder(this.folderOf(token));
      await fill(pages);
      return { token, pageCount: await pages.finish() };
    } catch (error) {
      // Keeping only saves requests, so its own failure is not reported over the real one.
      if (resumes && (error instanceof ServiceError || error instanceof PausedError)) {
        await this.keepPages(resumable, token).catch(() => undefined);
      }
      await this.remove(token);
      throw asStorageOutage(error, SPOOL, this.root);
    }
  }

  /** In reading order. */
  pagesOf(token: string): Promise<Page[]> {
    this.putAway(token);
    return this.pagesOnDisk(token);
  }

  /** Like `pagesOf`, but those that are in memory stay there. They are valid until `use` ends. */
  withContents<Result>(token: string, use: (pages: (Page | HeldPage)[]) => Promise<Result>): Promise<Result> {
    const writer = this.writers.get(token);
    const held = new Map([...(writer?.held ?? [])].map(([path, page]) => [basename(path), page]));
    const read = async (): Promise<Result> => {
      const others = (await this.pagesOnDisk(token)).filter(({ name }) => !held.has(name));
      const pages = [...others, ...[...held].map(([name, page]) => ({ name, ...page }))];
      return use(pages.sort((a, b) => (a.name < b.name ? -1 : 1)));
    };
    return writer?.block ? writer.block.whileReading(read) : read();
  }

  /** For an archive that has to wait: all of it goes to disk. Never fails: what does not fit is fetched again. */
  putAway(token: string): void {
    try {
      this.writers.get(token)?.saveHeld();
    } catch {
      // `isWhole` tells.
    }
  }

  async isWhole({ token, pageCount }: LocalArchive): Promise<boolean> {
    if (this.ownTokens.has(token)) {
      return this.withContents(token, (pages) => Promise.resolve(pages.length === pageCount));
    }
    const pages = await this.pagesOf(token);
    if (pages.length !== pageCount) return false;
    try {
      for (const { name, path } of pages) await checkPage(path, checksumIn(name));
      return true;
    } catch {
      return false;
    }
  }

  /** Takes a task's id too, for its kept pages. Never fails: what cannot go now is left to `sweep`. */
  async remove(token: string): Promise<void> {
    if (!FOLDER_NAME.test(token)) return;
    this.writers.get(token)?.dropHeld();
    this.writers.delete(token);
    await rm(this.folderOf(token), { recursive: true, force: true }).catch(() => undefined);
    this.ownTokens.delete(token);
  }

  /** Removes the archives that nothing uses. This process may still be filling its own, unless last written before `timeMs`. */
  async sweep(timeMs: number, isInUse: (token: string) => Promise<boolean>): Promise<void> {
    for (const { name } of await entriesOf(this.root)) {
      if (!FOLDER_NAME.test(name)) continue;
      const written = await unlessAbsent(stat(this.folderOf(name)), null);
      const mayBeFilling = this.ownTokens.has(name) && (written?.mtimeMs ?? 0) >= timeMs;
      if (written && !mayBeFilling && !(await isInUse(name))) await this.remove(name);
    }
  }

  private async pagesOnDisk(token: string): Promise<Page[]> {
    const folder = this.folderOf(token);
    const names = (await entriesOf(folder)).map(({ name }) => name).sort();
    return names.map((name) => ({ name, path: join(folder, name) }));
  }

  /** The pages are moved rather than shared, so that two attempts never write in one folder. */
  private async takeKeptPages(resumable: Resumable, token: string): Promise<boolean> {
    const taken = rename(this.keptFolderOf(resumable), this.folderOf(token)).then(() => true);
    return unlessAbsent(taken, false);
  }

  private async keepPages(resumable: Resumable, token: string): Promise<void> {
    this.putAway(token);
    await this.remove(resumable.taskId);
    await mkdir(this.folderOf(resumable.taskId));
    await rename(this.folderOf(token), this.keptFolderOf(resumable));
    if (resumable.signal.aborted && !(resumable.signal.reason instanceof PausedError)) {
      await this.remove(resumable.taskId);
    }
  }

  private keptFolderOf({ taskId, pageIds }: Resumable): string {
    return join(this.folderOf(taskId), createHash('sha256').update(pageIds.join('\n')).digest('hex'));
  }

  private folderOf(token: string): string {
    return join(this.root, token);
  }
}
