import { mkdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { unlessAbsent } from '../../common/files/files.js';
import { asStorageOutage } from '../../common/files/storage-errors.js';
import { type Service, ServiceError } from '../../common/service-error.js';
import { Settings } from '../../config/settings.js';
import { Database } from '../../database/database.js';
import { folderRepository } from './folder.repository.js';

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
    settings: Settings,
  ) {
    this.path = settings.libraryPath;
  }

  resolve(...parts: string[]): string {
    return join(this.path, ...parts);
  }

  read<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.use(LIBRARY_FOLDER, work);
  }

  write<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.use(LIBRARY_DISK, work);
  }

  private async use<Result>(service: Service, work: () => Promise<Result>): Promise<Result> {
    try {
      if (!(await this.has(MARKER))) await this.mark(service);
      return await work();
    } catch (error) {
      throw asStorageOutage(error, service, this.path);
    }
  }

  private async mark(service: Service): Promise<void> {
    if (await this.hasVanished()) {
      const detail = `mount ${this.path} again. To start afresh there, create an empty file named ${MARKER} in it.`;
      throw new ServiceError({ service, fault: 'down', summary: 'has vanished', detail, hadNoEffect: true });
    }
    await mkdir(this.path, { recursive: true });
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
