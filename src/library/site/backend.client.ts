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
  meta: z.object({ total_page: z.number(), total_record: z.number() }).nullish(),
});
const createReply = z.object({ retcode: z.number(), message: z.string().nullish() });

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
      const chapters = await this.readPages(mangaId, signal, search);
      if (chapters) return chapters;
    }
    throw badReply(BACKEND, 'its list has fewer chapters than it counts.');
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
  private async readPages(mangaId: string, signal: AbortSignal, search?: number): Promise<LibraryChapter[] | null> {
    const chapters: LibraryChapter[] = [];
    let [counted, hasGrown] = [0, false];
    let previous: LibraryChapter[] = [];
    for (let page = 1; ; page++) {
      const query = {
        page: `${page}`,
        page_size: `${PAGE_SIZE}`,
        sort_order: 'asc',
        ...(search && { search: `${search}` }),
      };
      const request = { service: BACKEND, ...this.to(`/chapter/${mangaId}/list`, query), signal };
      const { retcode, data, meta } = await this.keys.use((key) =>
        this.http.json({ ...request, ...withApiKey(key) }, listPage),
      );
      const listed = (data ?? []).map((one) => ({ id: String(one.chapter_id), number: one.chapter_number }));
      assertWithin(
        SERIES_CHAPTERS,
        Math.max(meta?.total_record ?? 0, chapters.length + listed.length),
        "The backend's list",
      );
      const isStuck = listed.length === 0 || isDeepStrictEqual(listed, previous);
      if (!meta) {
        // With no totals, only a code tells an empty list from a failure, and only a page with nothing new ends the list.
        if (retcode === undefined ? data === null : !isSuccess(retcode)) {
          throw badReply(BACKEND, `its list has no meta, and the retcode ${retcode ?? 'is missing too'}.`);
        }
        const ignoresPage = page === 2 && listed.length === PAGE_SIZE;
        if (isStuck) return chapters.length < counted || ignoresPage ? null : chapters;
        chapters.push(...listed);
        previous = listed;
        continue;
      }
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

  private to(path: string, query?: Record<string, string>): { url: URL; timeoutMs: number } {
    return { url: joinUrl(this.settings.backendUrl ?? '', path, query), timeoutMs: this.settings.fetchTimeoutMs };
  }
}

/** The backend documents no codes, so 0 and those that mirror an HTTP success both count. */
function isSuccess(retcode: number): boolean {
  return retcode === 0 || (retcode >= 200 && retcode < 300);
}
