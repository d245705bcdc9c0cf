import { Injectable } from '@nestjs/common';
import { HttpClient } from '../../common/http/http-client.js';
import { joinUrl } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import { withApiKey } from '../../limits/rotations.js';

/** Asks Komga and Kavita to look for new files. */
@Injectable()
export class ReadersClient {
  constructor(
    private readonly http: HttpClient,
    private readonly settings: Settings,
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

  /** By folder, because Kavita puts a library scan off for three hours if another is running. */
  rescanKavita(baseUrl: string, signal: AbortSignal): Promise<void> {
    const { kavitaApiKey, kavitaFolder, fetchTimeoutMs } = this.settings;
    return this.http.notify({
      service: { key: 'kavita', name: 'Kavita' },
      url: joinUrl(baseUrl, '/api/Library/scan-folder'),
      method: 'POST',
      json: { apiKey: kavitaApiKey, folderPath: kavitaFolder },
      secrets: [kavitaApiKey],
      timeoutMs: fetchTimeoutMs,
      signal,
    });
  }
}
