import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';

import { Injectable } from '@nestjs/common';
import { entriesOf, unlessAbsent, writeWhole } from '../../common/files/files.js';
import { Database } from '../../database/database.js';
import { Covers } from '../../sources/covers.js';
import type { LibrarySeries } from '../library.js';
import type { SeriesFolder } from './folder.entities.js';
import { folderRepository } from './folder.repository.js';
import { LibraryRoot } from './library-root.js';
import { isCoverName } from './names.js';
import { readOwnComicId, SERIES_JSON, writeSeriesJson } from './series-json.js';

/** The files of a series' folder that are not chapters: series.json and the cover. */
@Injectable()
export class SeriesFiles {
  /** The latest write of each series.json that is under way, by `manga_id`. */
  private readonly writes = new Map<string, Promise<void>>();

  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
    private readonly covers: Covers,
  ) {}

  /** One at a time for a series, or a slow write would put an old count over a new one. */
  async writeDescription(folder: SeriesFolder, series: LibrarySeries): Promise<void> {
    if (folder.isAdopted) return;
    const rewrite = (): Promise<void> => this.rewriteDescription(folder, series);
    const write = this.writes.get(folder.mangaId)?.then(rewrite, rewrite) ?? rewrite();
    this.writes.set(folder.mangaId, write);
    await write.finally(() => {
      if (this.writes.get(folder.mangaId) === write) this.writes.delete(folder.mangaId);
    });
  }

  private async rewriteDescription(folder: SeriesFolder, series: LibrarySeries): Promise<void> {
    const chapters = await folderRepository.countChapters(this.database.read, folder.mangaId);
    const text = writeSeriesJson(folder.seriesName, series, chapters);
    const path = this.root.resolve(folder.path, SERIES_JSON);
    const stored = await unlessAbsent(readFile(path, 'utf8'), null);
    // An unchanged file is left alone, so that readers have nothing to scan again.
    if (stored === text) return;
    const mayWrite = stored === null || (await readOwnComicId(this.root.resolve(folder.path))) !== null;
    if (mayWrite) await writeWhole(path, [Buffer.from(text)]);
  }

  /** A cover that is there stays, since it may be the owner's own choice. */
  async lacksCover(folder: SeriesFolder): Promise<boolean> {
    return (
      !folder.isAdopted && !(await entriesOf(this.root.resolve(folder.path))).some(({ name }) => isCoverName(name))
    );
  }

  /** It may wait for the source, so it is not for inside a call to the library. */
  async writeCover(folder: SeriesFolder, { url, details }: LibrarySeries, signal: AbortSignal): Promise<void> {
    const cover = details?.coverUrl && (await this.covers.get(url, details.coverUrl, signal));
    if (!cover) return;
    await this.root.write(async () => {
      if (await this.lacksCover(folder)) {
        await writeWhole(this.root.resolve(folder.path, `cover.${cover.extension}`), createReadStream(cover.path));
      }
    });
  }
}
