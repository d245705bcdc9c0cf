import { createHash } from 'node:crypto';
import { mkdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, Logger } from '@nestjs/common';
import { entriesOf, unlessAbsent, writePart } from '../common/files/files.js';
import { HttpClient } from '../common/http/http-client.js';
import { domainService } from '../common/service-error.js';
import { PAGE_BYTES } from '../common/size-limits.js';
import { messageOf } from '../common/text/text.js';
import { Clock, HOUR_MS } from '../common/time/clock.js';
import { domainOf } from '../common/urls.js';
import { Settings } from '../config/settings.js';
import { Database } from '../database/database.js';
import { type ImageExtension, inspectImage } from '../images/inspect-image.js';
import { Admission } from '../limits/admission.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { ACCEPT_IMAGES } from './page-downloader.js';
import { Sources } from './sources.js';

export interface Cover {
  path: string;
  extension: ImageExtension;
}

const MAX_DATA_URL_BYTES = 8 * 1024 * 1024;

export function mediaTypeOf({ extension }: Pick<Cover, 'extension'>): string {
  return `image/${extension === 'jpg' ? 'jpeg' : extension}`;
}

/** Downloads a cover when it is first wanted, and keeps it in the data folder. A missing cover is never a failure. */
@Injectable()
export class Covers {
  private readonly logger = new Logger(Covers.name);
  private readonly root: string;
  /** Downloads in flight, and those that failed within the hour, which are not repeated. */
  private readonly attempts = new Map<string, { cover: Promise<Cover | null>; startedMs: number }>();

  constructor(
    private readonly http: HttpClient,
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly sources: Sources,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly admission: Admission,
  ) {
    this.root = join(settings.dataFolder, 'covers');
  }

  async get(seriesUrl: string, coverUrl: string, signal?: AbortSignal): Promise<Cover | null> {
    const kept = await this.find(coverUrl);
    if (kept || !(await this.isWelcomeAt(domainOf(seriesUrl)))) return kept;
    const attempt = this.attempts.get(coverUrl);
    if (attempt && this.clock.elapsedMs() - attempt.startedMs < HOUR_MS) return attempt.cover;

    const cover = this.download(seriesUrl, coverUrl, signal).catch((error: unknown) => {
      this.logger.warn(`A cover could not be fetched. ${messageOf(error)}`);
      return null;
    });
    this.attempts.set(coverUrl, { cover, startedMs: this.clock.elapsedMs() });
    if ((await cover) || signal?.aborted) this.attempts.delete(coverUrl);
    return cover;
  }

  /** For a preview, which keeps nothing. */
  async asDataUrl(seriesUrl: string, coverUrl: string, signal: AbortSignal): Promise<string | null> {
    const wasKept = (await this.find(coverUrl)) !== null;
    const cover = await this.get(seriesUrl, coverUrl, signal);
    const size = cover && (await unlessAbsent(stat(cover.path), null))?.size;
    const bytes = size && size <= MAX_DATA_URL_BYTES ? await unlessAbsent(readFile(cover.path), null) : null;
    if (!wasKept) await this.forget(coverUrl);
    return cover && bytes && `data:${mediaTypeOf(cover)};base64,${bytes.toString('base64')}`;
  }

  /** Removes the covers of no series. */
  async sweep(urlsInUse: AsyncIterable<string>): Promise<void> {
    const unused = new Set((await entriesOf(this.root)).map(({ name }) => join(this.root, name)));
    if (unused.size === 0) return;
    for await (const url of urlsInUse) unused.delete(this.folderOf(url));
    for (const url of this.attempts.keys()) unused.delete(this.folderOf(url));
    for (const folder of unused) await rm(folder, { recursive: true, force: true });
  }

  private async forget(coverUrl: string): Promise<void> {
    await rm(this.folderOf(coverUrl), { recursive: true, force: true }).catch(() => undefined);
  }

  private async find(coverUrl: string): Promise<Cover | null> {
    const folder = this.folderOf(coverUrl);
    const file = (await entriesOf(folder)).find(({ name }) => name.startsWith('cover.'));
    return file ? { path: join(folder, file.name), extension: file.name.split('.')[1] as ImageExtension } : null;
  }

  private async isWelcomeAt(domain: string): Promise<boolean> {
    const { read } = this.database;
    const limits = await this.limits.of(read, domain);
    return (await this.admission.verdictOn(read, { work: 'scan', services: [domainService(domain)], limits }))
      .isAdmitted;
  }

  private async download(seriesUrl: string, coverUrl: string, signal?: AbortSignal): Promise<Cover> {
    const [domain, url, folder] = [domainOf(seriesUrl), new URL(coverUrl), this.folderOf(coverUrl)];
    const isTrusted = this.sources.find(await this.limits.of(this.database.read, domain))?.trusts(url);
    const request = {
      service: domainService(domain),
      url,
      // Many image hosts serve only their own site.
      headers: { ...ACCEPT_IMAGES, referer: `${new URL(seriesUrl).origin}/` },
      reach: isTrusted ? ('source' as const) : ('public' as const),
      limit: PAGE_BYTES,
      timeoutMs: this.settings.fetchTimeoutMs,
      signal,
    };
    // Whatever lies there is what a crash left.
    await this.forget(coverUrl);
    await mkdir(folder, { recursive: true });
    try {
      const part = await this.http.send(request, ({ body }) => writePart(folder, 'cover', body));
      const extension = await inspectImage(part);
      const path = join(folder, `cover.${extension}`);
      await rename(part, path);
      return { path, extension };
    } catch (error) {
      await this.forget(coverUrl);
      throw error;
    }
  }

  private folderOf(coverUrl: string): string {
    return join(this.root, createHash('sha256').update(coverUrl).digest('hex').slice(0, 32));
  }
}
