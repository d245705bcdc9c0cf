import { existsSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Global, Module } from '@nestjs/common';
import {
  type Archive,
  asStorageOutage,
  CUSTOM_LIBRARY,
  entriesOf,
  Environment,
  finishPart,
  Library,
  type LibraryChapter,
  type LibraryContents,
  type LibrarySeries,
  type NewChapter,
  RemoteArchives,
  type Service,
  ServiceError,
  SourcesModule,
  SPOOL,
  type StagedChapter,
  streamZip,
  writePart,
  ZIP_STORE,
} from 'scraper-worker';

const SHELF: Service = { key: 'shelf', name: 'the shelf' };
/** Kept apart, since a full disk can still be read. */
const SHELF_DISK: Service = { key: 'shelf:write', name: "the shelf's disk" };

/** Keeps each chapter as `<manga_id>/<number>.cbz`, in a folder that must exist. */
class PlainLibrary extends Library {
  readonly kind = 'plain';
  readonly services = { read: [SHELF], stage: [ZIP_STORE, SPOOL, SHELF_DISK], commit: [SHELF_DISK] };

  constructor(
    private readonly root: string,
    private readonly archives: RemoteArchives,
  ) {
    super();
  }

  async listChapters({ mangaId }: LibrarySeries): Promise<LibraryContents> {
    const entries = await this.use(SHELF, () => entriesOf(join(this.root, mangaId)));
    const names = entries.map(({ name }) => name).filter((name) => name.endsWith('.cbz'));
    return { chapters: names.map((name) => ({ id: name, number: Number.parseFloat(name) })), notices: [] };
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
    const folder = join(this.root, series.mangaId);
    const id = `${chapter.number}.cbz`;
    const part = await this.archives.withPages(archive, signal, (pages) =>
      this.use(SHELF_DISK, async () => {
        await mkdir(folder, { recursive: true });
        const leftByCrash = (await entriesOf(folder)).filter(({ name }) => name.startsWith(`.${id}-`));
        for (const { name } of leftByCrash) await rm(join(folder, name));
        return writePart(folder, id, streamZip(pages), signal);
      }),
    );
    return {
      commit: () => this.use(SHELF_DISK, () => finishPart(part, join(folder, id))).then(() => id),
      discard: () => rm(part, { force: true }).catch(() => undefined),
    };
  }

  /** A missing folder or a full disk is an outage, so work waits and loses no attempt. */
  private async use<Result>(service: Service, work: () => Promise<Result>): Promise<Result> {
    if (!existsSync(this.root)) {
      throw new ServiceError({ service, fault: 'down', summary: 'is not mounted', hadNoEffect: true });
    }
    return work().catch((error: unknown) => {
      throw asStorageOutage(error, service, this.root);
    });
  }
}

const library = {
  provide: CUSTOM_LIBRARY,
  inject: [Environment, RemoteArchives],
  useFactory(environment: Environment, archives: RemoteArchives): Library | null {
    const root = environment.get('PLAIN_LIBRARY_PATH');
    // With no folder, the built-in libraries stay in place.
    return root ? new PlainLibrary(root, archives) : null;
  },
};

@Global()
@Module({ imports: [SourcesModule], providers: [library], exports: [library] })
export class PlainLibraryModule {}
