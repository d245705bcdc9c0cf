import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { HttpClient } from '../../common/http/http-client.js';
import { quote } from '../../common/http/http-errors.js';
import { badReply, type Service, ServiceError } from '../../common/service-error.js';
import { assertWithin, SERIES_CHAPTERS } from '../../common/size-limits.js';
import { joinUrl } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import type { Rotation } from '../../limits/rotation.js';
import { Rotations, withApiKey } from '../../limits/rotations.js';
import type { LibraryChapter } from '../library.js';
import type { CountedPage } from './partial-lists.js';

export const BACKEND: Service = { key: 'backend', name: 'the backend' };
/** Kept apart, since a backend that lists but cannot create would otherwise never count as down. */
export const BACKEND_CREATE: Service = { key: 'backend:create', name: "the backend's admin API" };

const PAGE_SIZE = 200;
const LIST_TRIES = 3;

const chapterNumber = z.union([
  z.number(),
  z
    .string()
    .regex(/^\d+(\.\d+)?$/)
    .transform(Number),
]);
const listPage = z.object({
  retcode: z.number().optional().catch(undefined),
  data: z.array(z.object({ chapter_id: z.union([z.string(), z.number()]), chapter_number: chapterNumber })).nullable(),
  meta: z.object({ total_page: z.number(), total_record: z.number() }).nullish().catch(null),
});
const createReply = z.object({ retcode: z.number(), message: z.string().nullish() });

interface ListRequest {
  mangaId: string;
  signal: AbortSignal;
  search?: number;
}

interface ListPage {
  listed: LibraryChapter[];
  meta: z.infer<typeof listPage>['meta'];
}

export interface BackendChapter {
  chapter_id: string;
  chapter_number: number;
  chapter_title: string;
  chapter_images: string[];
  path: string;
  release_date: string;
  thumbnail_image_url?: string;
}

@Injectable()
export class BackendClient {
  private readonly keys: Rotation;

  constructor(
    private readonly http: HttpClient,
    private readonly settings: Settings,
    rotations: Rotations,
  ) {
    this.keys = rotations.add(BACKEND, 'keys', settings.backendKeys);
  }

  /** Every page of the list. `search` takes a whole chapter number only. */
  async listChapters(mangaId: string, signal: AbortSignal, search?: number): Promise<LibraryChapter[]> {
    for (let tries = 0; tries < LIST_TRIES; tries++) {
      const chapters = await this.readPages({ mangaId, signal, search });
      if (chapters) return chapters;
    }
    throw badReply(BACKEND, 'its list has fewer chapters than it counts.');
  }

  /** One page of the list. Null if the backend does not count it. */
  async highestFirst(mangaId: string, page: number, signal: AbortSignal): Promise<CountedPage | null> {
    const { listed, meta } = await this.readPage({ mangaId, signal }, page, 'desc');
    return meta ? { chapters: listed, pageCount: meta.total_page, total: meta.total_record } : null;
  }

  async createChapter(mangaId: string, chapter: BackendChapter): Promise<void> {
    const { retcode, message } = await this.keys.use((key) => {
      const request = { service: BACKEND_CREATE, method: 'POST', json: { chapters: [chapter] } } as const;
      return this.http.json(
        { ...request, ...this.to(`/admin/chapter/create/${mangaId}`), ...withApiKey(key) },
        createReply,
      );
    });
    if (isSuccess(retcode)) return;
    const detail = quote({ secrets: this.keys.values }, message ?? '');
    throw new ServiceError({
      service: BACKEND_CREATE,
      fault: 'failed',
      summary: `answered with retcode ${retcode}`,
      detail,
    });
  }

  /** Null if a chapter may have slipped between two pages. Additions only repeat entries, but a removal hides one. */
  private async readPages(list: ListRequest): Promise<LibraryChapter[] | null> {
    const chapters: LibraryChapter[] = [];
    let [counted, hasGrown] = [0, false];
    let previous: LibraryChapter[] = [];
    for (let page = 1; ; page++) {
      const { listed, meta } = await this.readPage(list, page);
      if (!meta) return page === 1 ? this.readUncounted(list, listed) : null;
      assertWithin(SERIES_CHAPTERS, Math.max(meta.total_record, chapters.length + listed.length), "The backend's list");
      const isStuck = listed.length === 0 || isDeepStrictEqual(listed, previous);
      if (meta.total_record < counted) return null;
      hasGrown ||= page > 1 && meta.total_record > counted;
      counted = meta.total_record;
      if (isStuck) return counted > 0 ? null : [];
      chapters.push(...listed);
      previous = listed;
      if (page < meta.total_page) continue;
      if (chapters.length < counted) return null;
      // Unless the list grew meanwhile, a repeat is no effect of paging: the backend does hold the chapter twice.
      return hasGrown ? [...new Map(chapters.map((one) => [`${one.id} ${one.number}`, one])).values()] : chapters;
    }
  }

  /** With no totals, only a page with nothing new ends the list. Null if the backend gives just a part of it. */
  private async readUncounted(list: ListRequest, first: LibraryChapter[]): Promise<LibraryChapter[] | null> {
    const chapters: LibraryChapter[] = [];
    for (let [page, previous] = [2, first]; previous.length > 0; page++) {
      chapters.push(...previous);
      assertWithin(SERIES_CHAPTERS, chapters.length, "The backend's list");
      const { listed } = await this.readPage(list, page).catch((error: unknown) => {
        if (error instanceof ServiceError && error.failure.status === 404) return { listed: [] };
        throw error;
      });
      if (isDeepStrictEqual(listed, previous)) return page > 2 || (await this.isWhole(list, first)) ? chapters : null;
      previous = listed;
    }
    return chapters;
  }

  /** A backend that takes no notice of `page` may cut its list short, which shows from the other end. */
  private async isWhole(list: ListRequest, chapters: readonly LibraryChapter[]): Promise<boolean> {
    if (chapters.length === PAGE_SIZE) return false;
    const numbers = new Set(chapters.map(({ number }) => number));
    return (await this.readPage(list, 1, 'desc')).listed.every(({ number }) => numbers.has(number));
  }

  private async readPage({ mangaId, signal, search }: ListRequest, page: number, order = 'asc'): Promise<ListPage> {
    const query = {
      page: `${page}`,
      page_size: `${PAGE_SIZE}`,
      sort_order: order,
      ...(search && { search: `${search}` }),
    };
    const request = { service: BACKEND, ...this.to(`/chapter/${mangaId}/list`, query), signal };
    const { retcode, data, meta } = await this.keys
      .use((key) => this.http.json({ ...request, ...withApiKey(key) }, listPage))
      .catch(explainUnknownSeries);
    // With no totals, only a code tells an empty list from a failure.
    if (!meta && (retcode === undefined ? data === null : !isSuccess(retcode))) {
      throw badReply(BACKEND, `its list has no meta, and the retcode ${retcode ?? 'is missing too'}.`);
    }
    return { listed: (data ?? []).map((one) => ({ id: String(one.chapter_id), number: one.chapter_number })), meta };
  }

  private to(path: string, query?: Record<string, string>): { url: URL; timeoutMs: number } {
    return { url: joinUrl(this.settings.backendUrl ?? '', path, query), timeoutMs: this.settings.fetchTimeoutMs };
  }
}

function explainUnknownSeries(error: unknown): never {
  if (!(error instanceof ServiceError) || error.failure.status !== 404) throw error;
  const advice = 'Check that it has a series with this manga id.';
  throw error.with({ detail: error.failure.detail ? `${error.failure.detail.replace(/\.$/, '')}. ${advice}` : advice });
}

/** The backend documents no codes, so 0 and those that mirror an HTTP success both count. */
function isSuccess(retcode: number): boolean {
  return retcode === 0 || (retcode >= 200 && retcode < 300);
}
