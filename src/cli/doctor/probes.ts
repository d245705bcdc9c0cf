import { joinUrl } from '../../common/urls.js';
import type { Settings } from '../../config/settings.js';

/** No series or job has this id. */
const NOBODY = '00000000-0000-4000-8000-000000000000';

/** One GET that changes nothing at a service. */
export interface Probe {
  name: string;
  /** The setting that holds its address. */
  setting: string;
  url: URL;
  /** It is asked through the sources' proxy, if there is one. */
  isSource?: boolean;
  key?: { setting: string; value: string; headers: Record<string, string> };
  /** The route is known to answer in JSON, so a web page there means a wrong address. */
  expectsJson?: boolean;
  /** Set where a 404 is a failure. Elsewhere it shows that the service is there. */
  ifNotFound?: string;
  /** Added to the message when all is well. */
  caveat?: string;
}

export function probesFor(settings: Settings): Probe[] {
  return [...sourceProbes(settings), ...siteProbes(settings), ...listenerProbes(settings)];
}

function sourceProbes({ scraperUrls, mangadexApiUrl }: Settings): Probe[] {
  const probes: Probe[] = scraperUrls.map((url, index) => ({
    name: scraperUrls.length > 1 ? `Scraper ${index + 1}` : 'Scraper',
    setting: 'SCRAPER_BASE_URL',
    url: joinUrl(url, '/health'),
  }));
  if (mangadexApiUrl) {
    probes.push({
      name: 'MangaDex',
      setting: 'MANGADEX_API_URL',
      url: joinUrl(mangadexApiUrl, '/ping'),
      isSource: true,
    });
  }
  return probes;
}

function siteProbes({ uploaderUrl, uploaderKeys, backendUrl, backendKeys }: Settings): Probe[] {
  if (!uploaderUrl || !backendUrl) return [];
  const uploader = {
    name: 'Uploader',
    setting: 'UPLOADER_BASE_URL',
    url: joinUrl(uploaderUrl, `/v1/upload/job/${NOBODY}`),
  };
  const backend = { name: 'Backend', setting: 'BACKEND_API_URL', url: joinUrl(backendUrl, `/chapter/${NOBODY}/list`) };
  const caveat = 'Its list may be open to all, so only a publish proves the key.';
  return [
    ...withEachKey({ ...uploader, expectsJson: true }, 'UPLOADER_API_KEY', uploaderKeys),
    ...withEachKey({ ...backend, expectsJson: true, caveat }, 'BACKEND_API_KEY', backendKeys),
  ];
}

function listenerProbes(settings: Settings): Probe[] {
  const { cachePurgeUrl, komgaUrl, komgaApiKey, komgaLibraryId, kavitaUrl, novuApiUrl, novuApiKey } = settings;
  const probes: Probe[] = [];
  if (cachePurgeUrl) {
    const caveat = 'Its key is not tried, as that would take a purge.';
    probes.push({ name: 'Cache purge', setting: 'CACHE_PURGE_URL', url: joinUrl(cachePurgeUrl, '/health'), caveat });
  }
  if (komgaUrl) {
    const url = joinUrl(komgaUrl, `/api/v1/libraries/${encodeURIComponent(komgaLibraryId)}`);
    const ifNotFound = "Set KOMGA_LIBRARY_ID to the id in the library's address in Komga, and check KOMGA_URL.";
    const komga = { name: 'Komga', setting: 'KOMGA_URL', url, expectsJson: true, ifNotFound };
    probes.push(...withEachKey(komga, 'KOMGA_API_KEY', [komgaApiKey]));
  }
  if (kavitaUrl) {
    const caveat = 'Its key is not tried.';
    probes.push({ name: 'Kavita', setting: 'KAVITA_URL', url: joinUrl(kavitaUrl, '/api/health'), caveat });
  }
  if (novuApiKey) {
    const key = { setting: 'NOVU_API_KEY', value: novuApiKey, headers: { authorization: `ApiKey ${novuApiKey}` } };
    probes.push({ name: 'Novu', setting: 'NOVU_API_URL', url: joinUrl(novuApiUrl, '/v1/environments/me'), key });
  }
  return probes;
}

/** Keys are told apart by position, and never shown. */
function withEachKey(probe: Probe, setting: string, keys: readonly string[]): Probe[] {
  if (keys.length === 0) return [probe];
  return keys.map((value, index) => ({
    ...probe,
    name: keys.length > 1 ? `${probe.name}, key ${index + 1}` : probe.name,
    key: { setting, value, headers: { 'x-api-key': value } },
  }));
}
