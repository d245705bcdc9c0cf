import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Global, Injectable, Module } from '@nestjs/common';
import { entriesOf, finishPart, writePart } from '../src/common/files/files.js';
import { streamZip } from '../src/common/files/zip.js';
import { Settings } from '../src/config/settings.js';
import {
  CUSTOM_LIBRARY,
  Library,
  type LibraryChapter,
  type LibraryContents,
  type LibrarySeries,
  type NewChapter,
  type StagedChapter,
} from '../src/library/library.js';
import { RemoteArchives, ZIP_STORE } from '../src/sources/remote-archives.js';
import type { Archive } from '../src/sources/source.js';
import { SourcesModule } from '../src/sources/sources.module.js';
import { SPOOL } from '../src/sources/spool.js';

/** Keeps each chapter as `<manga_id>/<number>.zip`. */
@Injectable()
class PlainLibrary extends Library {
  readonly kind = 'plain';
  readonly services = { read: [], stage: [ZIP_STORE, SPOOL], commit: [] };

  constructor(
    private readonly archives: RemoteArchives,
    private readonly settings: Settings,
  ) {
    super();
  }

  async listChapters(series: LibrarySeries): Promise<LibraryContents> {
    const files = (await entriesOf(this.folderOf(series))).filter(({ name }) => name.endsWith('.zip'));
    return { chapters: files.map(({ name }) => ({ id: name, number: Number.parseFloat(name) })), notices: [] };
  }

  async find(series: LibrarySeries, number: number): Promise<LibraryChapter | null> {
    return (await this.listChapters(series)).chapters.find((chapter) => chapter.number === number) ?? null;
  }

  async stage(
    series: LibrarySeries,
    chapter: NewChapter,
    archive: Archive,
    signal: AbortSignal,
  ): Promise<StagedChapter> {
    const folder = this.folderOf(series);
    const id = `${chapter.number}.zip`;
    await mkdir(folder, { recursive: true });
    const part = await this.archives.withPages(archive, signal, (pages) =>
      writePart(folder, 'chapter', streamZip(pages)),
    );
    return {
      commit: () => finishPart(part, join(folder, id)).then(() => id),
      discard: () => rm(part, { force: true }).catch(() => undefined),
    };
  }

  private folderOf({ mangaId }: LibrarySeries): string {
    return join(this.settings.libraryPath, mangaId);
  }
}

@Global()
@Module({
  imports: [SourcesModule],
  providers: [{ provide: CUSTOM_LIBRARY, useClass: PlainLibrary }],
  exports: [CUSTOM_LIBRARY],
})
export class PlainLibraryModule {}
