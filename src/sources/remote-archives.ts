import { rm } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { saveStream } from '../common/files/files.js';
import { readZip, type ZipContent } from '../common/files/zip.js';
import { HttpClient } from '../common/http/http-client.js';
import { type Service, ServiceError } from '../common/service-error.js';
import { CHAPTER_BYTES, PAGE_BYTES, TooLargeError } from '../common/size-limits.js';
import { isSystemError, messageOf } from '../common/text/text.js';
import { Settings } from '../config/settings.js';
import { checksumIn } from '../images/page-checks.js';
import { NoChapterError, type PageWriter } from './page-writer.js';
import { type Archive, type LocalArchive, type RemoteArchive, UnusableArchiveError } from './source.js';
import { type Page, Spool } from './spool.js';

export const ZIP_STORE: Service = { key: 'zip-store', name: "the scraper's ZIP store" };

const NOT_A_PAGE = /\.(?:xml|json|txt)$/i;

/** Brings a ZIP that the scraper made into the spool, and checks its pages. */
@Injectable()
export class RemoteArchives {
  constructor(
    private readonly http: HttpClient,
    private readonly spool: Spool,
    private readonly settings: Settings,
  ) {}

  /** Hands over any archive's pages as checked files on this machine, for as long as `use` takes. */
  withPages<Result>(archive: Archive, signal: AbortSignal, use: (pages: Page[]) => Promise<Result>): Promise<Result> {
    return this.withLocal(archive, signal, async (local) =>
      use(unlessLacking(await this.spool.pagesOf(local.token), local)),
    );
  }

  /** The same, but pages that are in memory are handed over from there. */
  withContents<Result>(
    archive: Archive,
    signal: AbortSignal,
    use: (pages: ZipContent[]) => Promise<Result>,
  ): Promise<Result> {
    return this.withLocal(archive, signal, (local) =>
      this.spool.withContents(local.token, (pages) => use(unlessLacking(pages, local))),
    );
  }

  /** @throws UnusableArchiveError if the ZIP has gone, or is not the whole chapter. */
  unpack({ url, pageCount }: RemoteArchive, signal: AbortSignal): Promise<LocalArchive> {
    const unpacking = this.spool.collect(pageCount, async (pages) => {
      const zipPath = pages.scratchPath;
      const limits = { limit: CHAPTER_BYTES, timeoutMs: this.settings.uploadTimeoutMs, signal };
      try {
        const request = { service: ZIP_STORE, url: new URL(url), ...limits };
        await this.http.send(request, ({ body }) => saveStream(body, zipPath));
        await extract(zipPath, pageCount, pages, signal);
      } catch (cause) {
        if (signal.aborted || !isFaultOfTheZip(cause)) throw cause;
        throw new UnusableArchiveError(`The scraper's ZIP is unusable. ${messageOf(cause)}`, { cause });
      }
      await rm(zipPath);
    });
    return unpacking.catch((cause: unknown) => {
      if (!(cause instanceof NoChapterError)) throw cause;
      throw new UnusableArchiveError(`The scraper's ZIP is not the chapter: ${cause.message}.`, { cause });
    });
  }

  private async withLocal<Result>(
    archive: Archive,
    signal: AbortSignal,
    use: (local: LocalArchive) => Promise<Result>,
  ): Promise<Result> {
    const local = 'token' in archive ? archive : await this.unpack(archive, signal);
    try {
      return await use(local);
    } finally {
      if (local !== archive) await this.spool.remove(local.token);
    }
  }
}

function unlessLacking<Item>(pages: Item[], { pageCount }: LocalArchive): Item[] {
  if (pages.length !== pageCount) throw new UnusableArchiveError('Pages have gone from the data folder.');
  return pages;
}

function extract(zipPath: string, pageCount: number, pages: PageWriter, signal: AbortSignal): Promise<void> {
  return readZip(zipPath, async (entries) => {
    const images = entries.filter(({ name }) => !NOT_A_PAGE.test(name));
    if (images.length !== pageCount) throw new Error(`It has ${images.length} pages, and the chapter ${pageCount}.`);
    for (const [index, entry] of images.entries()) {
      signal.throwIfAborted();
      await pages.add(index, entry.read(PAGE_BYTES, `Page ${index + 1}`), checksumIn(entry.name));
    }
  });
}

function isFaultOfTheZip(error: unknown): boolean {
  if (error instanceof ServiceError) return error.failure.fault === 'failed';
  return !isSystemError(error) && !(error instanceof TooLargeError);
}
