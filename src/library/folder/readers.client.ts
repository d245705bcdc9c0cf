import { Injectable, Logger } from '@nestjs/common';
import { HttpClient } from '../../common/http/http-client.js';
import { ServiceError } from '../../common/service-error.js';
import { joinUrl } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import { withApiKey } from '../../limits/rotations.js';
import { SeriesFolders } from './series-folders.js';

/** Asks Komga and Kavita to look for new files. */
@Injectable()
export class ReadersClient {
  private readonly logger = new Logger(ReadersClient.name);

  constructor(
    private readonly http: HttpClient,
    private readonly settings: Settings,
    private readonly folders: SeriesFolders,
  ) {}

  rescanKomga(baseUrl: string, signal: AbortSignal): Promise<void> {
    const { komgaLibraryId, komgaApiKey, fetchTimeoutMs } = this.settings;
    return this.http.notify({
      service: { key: 'komga', name: 'Komga' },
      url: joinUrl(baseUrl, `/api/v1/libraries/${encodeURIComponent(komgaLibraryId)}/scan`),
      method: 'POST',
      timeoutMs: fetchTimeoutMs,
      signal,
      ...withApiKey(komgaApiKey),
    });
  }

  /**
   * By folder, because Kavita puts a library scan off for three hours if another is running. By each series' own,
   * because for any other path it takes the parent, and scans the first library that it finds there.
   */
  async rescanKavita(baseUrl: string, signal: AbortSignal, mangaIds: readonly string[] = []): Promise<void> {
    let refusal: ServiceError | undefined;
    for (const mangaId of mangaIds) {
      await this.rescanKavitaFolder(baseUrl, signal, mangaId).catch((error: unknown) => {
        // One folder that it refuses does not delay the others.
        if (!(error instanceof ServiceError) || error.failure.fault !== 'failed' || !error.failure.status) throw error;
        refusal ??= error;
      });
    }
    if (refusal) throw refusal;
  }

  private async rescanKavitaFolder(baseUrl: string, signal: AbortSignal, mangaId: string): Promise<void> {
    const { kavitaApiKey, kavitaFolder, fetchTimeoutMs } = this.settings;
    const assigned = await this.folders.assignedTo(mangaId);
    if (!assigned) return;
    if (assigned.path.includes('..')) {
      this.logger.warn(
        `Kavita refuses a path with two full stops, so only its own scans find new files in ${assigned.path}.`,
      );
      return;
    }
    const separator = kavitaFolder.includes('\\') ? '\\' : '/';
    const folderPath = [kavitaFolder.replace(/[/\\]+$/, ''), ...assigned.path.split('/')].join(separator);
    await this.http.notify({
      service: { key: 'kavita', name: 'Kavita' },
      url: joinUrl(baseUrl, '/api/Library/scan-folder'),
      method: 'POST',
      json: { apiKey: kavitaApiKey, folderPath },
      secrets: [kavitaApiKey],
      timeoutMs: fetchTimeoutMs,
      signal,
    });
  }
}
