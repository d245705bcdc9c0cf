import { Injectable } from '@nestjs/common';
import { PublicAddress } from '../../api/public-address.js';
import { badReply, ServiceError } from '../../common/service-error.js';
import { Clock } from '../../common/time/clock.js';
import { Settings } from '../../config/settings.js';
import { type Archive, UnusableArchiveError } from '../../sources/source.js';
import {
  Library,
  type LibraryChapter,
  type LibraryContents,
  type LibrarySeries,
  type NewChapter,
  type StagedChapter,
} from '../library.js';
import { BACKEND, BACKEND_CREATE, BackendClient } from './backend.client.js';
import { chaptersAround, completeFromNewest, type ReadPage } from './partial-lists.js';
import { isAboutLostZip, type Upload, UPLOADER, UploaderClient } from './uploader.client.js';

/** A reading site: the uploader stores a chapter's images, and the backend then shows it to readers. */
@Injectable()
export class SiteLibrary extends Library {
  readonly kind = 'site';
  override readonly takesBatches = true;
  readonly services = { read: [BACKEND], stage: [UPLOADER], commit: [BACKEND_CREATE] };
  override readonly needsMangaId = true;

  constructor(
    private readonly uploader: UploaderClient,
    private readonly backend: BackendClient,
    private readonly address: PublicAddress,
    private readonly clock: Clock,
    private readonly settings: Settings,
  ) {
    super();
  }

  override storedNumber(number: number): number {
    return number === 0 ? (this.settings.chapterZeroAs ?? 0) : number;
  }

  async listChapters({ mangaId }: LibrarySeries, signal: AbortSignal): Promise<LibraryContents> {
    return { chapters: await this.backend.listChapters(mangaId, signal), notices: [] };
  }

  override async listChaptersAgain(
    series: LibrarySeries,
    known: readonly LibraryChapter[],
    signal: AbortSignal,
  ): Promise<LibraryContents> {
    const chapters = await completeFromNewest(this.pagesOf(series, signal), known);
    return chapters ? { chapters, notices: [] } : this.listChapters(series, signal);
  }

  async find(series: LibrarySeries, number: number, signal: AbortSignal): Promise<LibraryChapter | null> {
    // The backend searches for whole numbers only.
    const chapters =
      Number.isInteger(number) && number > 0
        ? await this.backend.listChapters(series.mangaId, signal, number)
        : ((await chaptersAround(this.pagesOf(series, signal), number)) ??
          (await this.backend.listChapters(series.mangaId, signal)));
    return chapters.find((chapter) => chapter.number === number) ?? null;
  }

  async stage(
    { mangaId }: LibrarySeries,
    chapter: NewChapter,
    archive: Archive,
    signal: AbortSignal,
  ): Promise<StagedChapter> {
    const upload =
      (chapter.staged as Upload | undefined) ?? (await this.upload(mangaId, chapter.number, archive, signal));
    const { chapter_id, data, path } = upload;
    if (data.length !== archive.pageCount) {
      const hint = 'It drops what is not JPEG, PNG, WebP or GIF.';
      const cause = badReply(UPLOADER, `it stored ${data.length} of ${archive.pageCount} pages. ${hint}`);
      // Nobody has checked the pages of a remote ZIP, so a new one may be whole.
      throw 'url' in archive ? new UnusableArchiveError(cause.message, { cause }) : cause;
    }
    const commit = async (): Promise<string> => {
      await this.backend.createChapter(mangaId, {
        chapter_id,
        chapter_number: chapter.number,
        chapter_title: chapter.title ?? '',
        chapter_images: data,
        path,
        release_date: chapter.releasedAt ?? this.clock.nowIso(),
        thumbnail_image_url: this.settings.defaultThumbnailUrl,
      });
      return chapter_id;
    };
    return { commit, progress: upload, discard: () => Promise.resolve() };
  }

  private pagesOf({ mangaId }: LibrarySeries, signal: AbortSignal): ReadPage {
    return (page) => this.backend.highestFirst(mangaId, page, signal);
  }

  private async upload(mangaId: string, number: number, archive: Archive, signal: AbortSignal): Promise<Upload> {
    const zipUrl = 'url' in archive ? archive.url : this.address.urlOf(`/archives/${archive.token}`);
    try {
      return await this.uploader.upload({ zip_url: zipUrl, manga_id: mangaId, chapter_number: number }, signal);
    } catch (cause) {
      if (!(cause instanceof ServiceError) || !isAboutLostZip(cause.failure.detail)) throw cause;
      if ('url' in archive) throw new UnusableArchiveError(cause.message, { cause });
      // Our own archive is still here, so fetching it again would only trouble the source.
      throw cause.with({ detail: `${cause.failure.detail}. Check that the uploader can reach API_URL.` });
    }
  }
}
