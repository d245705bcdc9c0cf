import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { type BatchState, batchStateContract } from '../../model/batch-state.js';
import { HttpClient } from '../../common/http/http-client.js';
import type { HttpRequest } from '../../common/http/http-types.js';
import type { Service } from '../../common/service-error.js';
import { joinUrl } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import type { Rotation } from '../../limits/rotation.js';
import { Rotations, withApiKey } from '../../limits/rotations.js';

export const UPLOADER: Service = { key: 'uploader', name: 'the uploader' };

const uploadReply = z.object({
  results: z.object({ chapter_id: z.string().min(1), data: z.array(z.string()), path: z.string() }),
});
const batchStart = z.object({ job_id: z.union([z.string().min(1), z.number()]) });

export type Upload = z.infer<typeof uploadReply>['results'];

export interface BatchUpload {
  zip_url: string;
  manga_id: string;
  series_title: string;
  default_release_date?: string;
}

/** The uploader has no code for a ZIP that it could not fetch, only these words. */
export function isAboutLostZip(error: string | null | undefined): error is string {
  return error?.startsWith('Failed to download ZIP') ?? false;
}

@Injectable()
export class UploaderClient {
  private readonly keys: Rotation;

  constructor(
    private readonly http: HttpClient,
    private readonly settings: Settings,
    rotations: Rotations,
  ) {
    this.keys = rotations.add(UPLOADER, 'keys', settings.uploaderKeys);
  }

  /** A repeat first deletes the chapter's images, so this is never for a chapter that the backend has. */
  async upload(
    json: { zip_url: string; manga_id: string; chapter_number: number },
    signal: AbortSignal,
  ): Promise<Upload> {
    const request = { method: 'POST', json, timeoutMs: this.settings.uploadTimeoutMs, signal } as const;
    return (await this.ask('/v1/upload/single', request, uploadReply)).results;
  }

  /** Gives the uploader's id for the batch, whose chapters it creates in the backend by itself. */
  async startBatch(json: BatchUpload): Promise<string> {
    return String((await this.ask('/v1/upload/job', { method: 'POST', json }, batchStart)).job_id);
  }

  pollBatch(batchId: string, signal: AbortSignal): Promise<BatchState> {
    return this.ask(`/v1/upload/job/${encodeURIComponent(batchId)}`, { signal }, batchStateContract);
  }

  private ask<Reply>(path: string, request: Partial<HttpRequest>, contract: z.ZodType<Reply>): Promise<Reply> {
    const url = joinUrl(this.settings.uploaderUrl ?? '', path);
    const defaults = { service: UPLOADER, url, timeoutMs: this.settings.fetchTimeoutMs };
    return this.keys.use((key) => this.http.json({ ...defaults, ...request, ...withApiKey(key) }, contract));
  }
}
