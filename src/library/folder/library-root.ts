import { stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { makeFolder, unlessAbsent } from '../../common/files/files.js';
import { asStorageOutage } from '../../common/files/storage-errors.js';
import { type Service, ServiceError } from '../../common/service-error.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { folderRepository } from './folder.repository.js';
import { LibraryCalls } from './library-calls.js';

export const LIBRARY_FOLDER: Service = { key: 'library-folder', name: 'the library folder' };
/** Kept apart, since a full disk can still be read, and each read would end its outage. */
export const LIBRARY_DISK: Service = { key: 'library-folder:write', name: "the library's disk" };

const MARKER = '.scraper-worker';
const MARKER_TEXT = 'While this file is missing, scraper-worker takes the library for unmounted and waits.\n';
const FOLDERS_SAMPLED = 20;

/** Guards every use of the library folder. A marker file tells the library from the empty place where it is mounted. */
@Injectable()
export class LibraryRoot {
  readonly path: string;

  constructor(
    private readonly database: Database,
    private readonly calls: LibraryCalls,
    settings: Settings,
  ) {
    this.path = settings.libraryPath;
  }

  /** Each step of a call begins here, so this counts as its progress. */
  resolve(...parts: string[]): string {
    this.calls.noteProgress();
    return join(this.path, ...parts);
  }

  read<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.use(LIBRARY_FOLDER, work);
  }

  write<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.use(LIBRARY_DISK, work);
  }

  /** For what is not worth an error: it neither marks the library, nor fails. */
  async tidy(work: () => Promise<void>): Promise<void> {
    await this.calls.run(LIBRARY_DISK, work).catch(() => undefined);
  }

  /** So that writing a large file is not taken for hanging. */
  async *inProgress(content: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
    for await (const chunk of content) {
      this.calls.noteProgress();
      yield chunk;
    }
  }

  private async use<Result>(service: Service, work: () => Promise<Result>): Promise<Result> {
    try {
      return await this.calls.run(service, async () => {
        if (!(await this.has(MARKER))) await this.mark(service);
        return work();
      });
    } catch (error) {
      throw asStorageOutage(error, service, this.path);
    }
  }

  private async mark(service: Service): Promise<void> {
    if (await this.hasVanished()) {
      const detail = `mount ${this.path} again. To start afresh there, create an empty file named ${MARKER} in it.`;
      throw new ServiceError({ service, fault: 'down', summary: 'has vanished', detail, hadNoEffect: true });
    }
    await makeFolder(this.path);
    await writeFile(this.resolve(MARKER), MARKER_TEXT);
  }

  /** A library that was copied without its hidden files has not vanished. */
  private async hasVanished(): Promise<boolean> {
    const folders = await folderRepository.someWithBooks(this.database.read, FOLDERS_SAMPLED);
    for (const { path } of folders) {
      if (await this.has(path)) return false;
    }
    return folders.length > 0;
  }

  async has(path: string): Promise<boolean> {
    return (await unlessAbsent(stat(this.resolve(path)), null)) !== null;
  }
}
