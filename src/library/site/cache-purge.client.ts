import { Injectable } from '@nestjs/common';
import { HttpClient } from '../../common/http/http-client.js';
import type { Service } from '../../common/service-error.js';
import { joinUrl } from '../../common/urls.js';
import { Settings } from '../../config/settings.js';
import type { Rotation } from '../../limits/rotation.js';
import { Rotations, withApiKey } from '../../limits/rotations.js';

const CACHE_PURGE: Service = { key: 'cache-purge', name: 'the cache purge' };

@Injectable()
export class CachePurgeClient {
  private readonly keys: Rotation;

  constructor(
    private readonly http: HttpClient,
    private readonly settings: Settings,
    rotations: Rotations,
  ) {
    this.keys = rotations.add(CACHE_PURGE, 'keys', settings.cachePurgeKeys);
  }

  purge(baseUrl: string, signal: AbortSignal): Promise<void> {
    const request = {
      service: CACHE_PURGE,
      url: joinUrl(baseUrl, '/cache/purge/tag'),
      method: 'POST',
      json: { tags: ['manga', 'chapter'] },
      timeoutMs: this.settings.fetchTimeoutMs,
      signal,
    } as const;
    return this.keys.use((key) => this.http.notify({ ...request, ...withApiKey(key) }));
  }
}
