import { isIP } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { parseHttpUrl } from '../common/urls.js';
import { DEFAULT_TEMPLATE } from '../file-names/chapter-name.js';
import { readTemplate } from '../file-names/read-template.js';
import { type Template, TemplateError } from '../file-names/template.js';
import type { Variables } from './environment.js';
import { readProxySettings } from './proxy-settings.js';
import {
  anyText,
  cron,
  decimal,
  flag,
  integer,
  key,
  language,
  listOf,
  oneOf,
  path,
  readBy,
  SettingReader,
  url,
} from './setting-reader.js';

export const LOG_LEVELS = ['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent'] as const;

const host = readBy('a host name or IP address', (text) => {
  const bare = text.replace(/^\[|\]$/g, '');
  if (isIP(bare) === 6) return parseHttpUrl(`http://[${bare}]`)?.hostname.slice(1, -1);
  return /[/:@?#]/.test(bare) ? undefined : parseHttpUrl(`http://${bare}`)?.hostname;
});
const origin = readBy('an origin such as https://reader.example', (text) =>
  text === '*' ? text : parseHttpUrl(text)?.origin,
);
const webhookSecret = readBy(
  'whsec_ followed by at least 16 bytes in base64',
  (text) => /^(?:whsec_)?(?:[a-z\d+/]{4}){5,}(?:[a-z\d+/]{2}==|[a-z\d+/]{3}=|[a-z\d+/]{4})$/i.exec(text)?.[0],
);
const SYSTEM_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone || 'UTC';
const timeZone = readBy('a time zone such as Asia/Jakarta', (text) => {
  try {
    // A value that starts with a colon names a file, which only the system can read.
    return text.startsWith(':')
      ? SYSTEM_ZONE
      : Intl.DateTimeFormat('en', { timeZone: text }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
});
const postgresUrl = readBy('a postgres:// or postgresql:// URL', (text) =>
  /^postgres(ql)?:\/\//.test(text) ? text : undefined,
);
const hours = decimal(0, 1_000_000);
const count = integer(1, 10_000);
const span = integer(1);
const spanOrZero = integer(0);
const keys = listOf(key);

function readFileNameTemplate(read: SettingReader): Template {
  try {
    return readTemplate(read.get('FILE_NAME_TEMPLATE', anyText, DEFAULT_TEMPLATE.text));
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    read.complain(`FILE_NAME_TEMPLATE cannot be used: ${error.message}`);
    return DEFAULT_TEMPLATE;
  }
}

/** Every setting, checked and typed. `docs/settings.md` says what each one means. */
export class Settings {
  /** @throws StartupError with one line for each bad setting. */
  static from(environment: Variables): Settings {
    const reader = new SettingReader(environment);
    const settings = new Settings(reader);
    reader.together(['UPLOADER_BASE_URL', 'BACKEND_API_URL'], 'to publish to a site; set neither to use a folder');
    reader.together(['KOMGA_URL', 'KOMGA_API_KEY', 'KOMGA_LIBRARY_ID'], 'to tell Komga of new files');
    reader.together(['KAVITA_URL', 'KAVITA_API_KEY'], 'to tell Kavita of new files');
    if (settings.role !== 'all' && !reader.isSet('DATABASE_URL')) {
      reader.complain('ROLE must be all unless DATABASE_URL is set.');
    }
    reader.finish();
    return settings;
  }

  readonly host = this.read.get('HOST', host, '127.0.0.1');
  readonly port = this.read.get('PORT', integer(0, 65_535), 3000);
  readonly apiUrl = this.read.optional('API_URL', url);
  readonly adminApiKeys = this.read.get('ADMIN_API_KEY', keys, []);
  readonly accessApiKeys = this.read.get('ACCESS_API_KEY', keys, []);
  readonly corsOrigins = this.read.get('CORS_ORIGINS', listOf(origin), []);
  readonly startPaused = this.read.get('START_PAUSED', flag, false);
  readonly logLevel = this.read.get('LOG_LEVEL', oneOf(LOG_LEVELS), 'info');
  readonly databasePath = this.read.get('DATABASE_PATH', path, resolve('data/scraper.db'));
  readonly dataFolder = dirname(this.databasePath);
  readonly generatedKeyFile = join(this.dataFolder, 'admin-api-key');
  readonly shutdownTimeoutMs = this.read.get('SHUTDOWN_TIMEOUT_MS', spanOrZero, 8000);

  readonly scraperUrls = this.read.get('SCRAPER_BASE_URL', listOf(url), []);
  readonly mangadexApiUrl = this.read.optional('MANGADEX_API_URL', url);
  readonly defaultLanguage = this.read.get('DEFAULT_LANGUAGE', language, 'en');
  readonly siteProfilesPath = this.read.get('SITE_PROFILES_PATH', path, resolve('data/sites'));
  readonly privateSourceHosts = this.read.get('PRIVATE_SOURCE_HOSTS', listOf(host), []);
  readonly sourceProxy = readProxySettings(this.read);

  readonly uploaderUrl = this.read.optional('UPLOADER_BASE_URL', url);
  readonly uploaderKeys = this.read.get('UPLOADER_API_KEY', keys, []);
  readonly backendUrl = this.read.optional('BACKEND_API_URL', url);
  readonly backendKeys = this.read.get('BACKEND_API_KEY', keys, []);
  readonly cachePurgeUrl = this.read.optional('CACHE_PURGE_URL', url);
  readonly cachePurgeKeys = this.read.get('CACHE_PURGE_API_KEY', keys, []);
  readonly defaultThumbnailUrl = this.read.optional('DEFAULT_THUMBNAIL_URL', url);
  readonly chapterZeroAs = this.read.optional('CHAPTER_ZERO_AS', decimal(0, 1_000_000));
  readonly libraryPath = this.read.get('LIBRARY_PATH', path, resolve('data/library'));
  readonly fileNameTemplate = readFileNameTemplate(this.read);
  readonly switchLibrary = this.read.get('SWITCH_LIBRARY', flag, false);
  readonly komgaUrl = this.read.optional('KOMGA_URL', url);
  readonly komgaApiKey = this.read.get('KOMGA_API_KEY', key, '');
  readonly komgaLibraryId = this.read.get('KOMGA_LIBRARY_ID', anyText, '');
  readonly kavitaUrl = this.read.optional('KAVITA_URL', url);
  readonly kavitaApiKey = this.read.get('KAVITA_API_KEY', key, '');
  readonly kavitaFolder = this.read.get('KAVITA_FOLDER', anyText, this.libraryPath);

  readonly scannerIntervalMs = this.read.get('SCANNER_INTERVAL_MS', span, 60_000);
  readonly watchIntervalMs = this.read.get('WATCH_INTERVAL_MS', span, 300_000);
  readonly processorIntervalMs = this.read.get('PROCESSOR_INTERVAL_MS', span, 10_000);
  readonly cachePurgeIntervalMs = this.read.get('CACHE_PURGE_INTERVAL_MS', spanOrZero, this.processorIntervalMs);

  readonly batchWorkerIntervalMs = this.read.get('BATCH_WORKER_INTERVAL_MS', span, 10_000);
  readonly cleanupIntervalMs = this.read.get('CLEANUP_INTERVAL_MS', span, 3_600_000);
  readonly historyDays = this.read.get('HISTORY_DAYS', decimal(0, 36_500), 90);
  readonly jobTtlDays = this.read.get('JOB_TTL_DAYS', decimal(0, 36_500), 7);

  readonly maxConcurrentScans = this.read.get('MAX_CONCURRENT_SCANS', count, 5);
  readonly defaultDomainConcurrency = this.read.get('DEFAULT_CHAPTERS_PER_MANGA', count, 3);
  readonly chapterSlots = this.read.get('MAX_CONCURRENT_SYNCS', count, 5) * this.defaultDomainConcurrency;
  readonly defaultDomainDelayMs = this.read.get('DEFAULT_DOMAIN_DELAY_MS', spanOrZero, 1000);
  readonly maxConcurrentPages = this.read.get('MAX_CONCURRENT_PAGES', count, 4);
  readonly sourceRequestsPerSecond = this.read.get('SOURCE_REQUESTS_PER_SECOND', decimal(0.001, 10_000), 5);

  readonly maxConcurrentScrape = this.read.get('MAX_CONCURRENT_SCRAPE', count, 5);
  readonly maxConcurrentUpload = this.read.get('MAX_CONCURRENT_UPLOAD', count, 5);
  readonly maxConcurrentSyncJobs = this.read.get('MAX_CONCURRENT_SYNC_JOBS', count, 3);
  readonly maxConcurrentSyncChapters = this.read.get('MAX_CONCURRENT_SYNC_CHAPTERS', count, 3);

  readonly fetchTimeoutMs = this.read.get('FETCH_TIMEOUT_MS', span, 30_000);
  readonly scrapeTimeoutMs = this.read.get('SCRAPE_TIMEOUT_MS', span, 60_000);
  readonly uploadTimeoutMs = this.read.get('UPLOAD_TIMEOUT_MS', span, 120_000);
  readonly maxTaskRetries = this.read.get('MAX_TASK_RETRIES', integer(0, 1000), 3);
  readonly retryDelayMs = this.read.get('RETRY_DELAY_MS', spanOrZero, 5000);
  readonly libraryTimeoutMs = this.read.get('LIBRARY_TIMEOUT_MS', span, 60_000);
  readonly backupsKept = this.read.get('BACKUPS_KEPT', integer(1), 7);
  readonly circuitBreakerThreshold = this.read.get('CIRCUIT_BREAKER_THRESHOLD', integer(1), 5);
  readonly circuitBreakerResetMs = this.read.get('CIRCUIT_BREAKER_RESET_MS', span, 30_000);

  readonly novuApiKey = this.read.optional('NOVU_API_KEY', key);
  readonly novuApiUrl = this.read.get('NOVU_API_URL', url, 'https://api.novu.co');
  readonly novuSubscriberId = this.read.get('NOVU_SUBSCRIBER_ID', anyText, 'admin');
  readonly notifyAfterFailures = this.read.get('NOTIFY_AFTER_FAILURES', integer(1), 3);
  readonly notificationCooldownMs = this.read.get('NOTIFICATION_COOLDOWN_MS', spanOrZero, 3_600_000);
  readonly webhookSecret = this.read.optional('WEBHOOK_SECRET', webhookSecret);

  readonly timeZone = this.read.get('TZ', timeZone, SYSTEM_ZONE);
  readonly nightlyCron = this.read.get('MIDNIGHT_SYNC_CRON', cron, '0 0 * * *');
  readonly nightlySpacingSeconds = this.read.get('MIDNIGHT_SYNC_RATE_LIMIT', decimal(0, 86_400), 5);
  private readonly staleHours = this.read.optional('DEDUP_STALE_HOURS', hours);
  readonly stalePublishedHours = this.read.get('DEDUP_STALE_PUBLISHED_HOURS', hours, this.staleHours ?? 24);
  readonly staleRejectedHours = this.read.get('DEDUP_STALE_REJECTED_HOURS', hours, this.staleHours ?? 48);
  readonly staleDefaultHours = this.read.get('DEDUP_STALE_DEFAULT_HOURS', hours, this.staleHours ?? 72);

  readonly databaseUrl = this.read.optional('DATABASE_URL', postgresUrl);
  readonly role = this.read.get('ROLE', oneOf(['all', 'api', 'worker'] as const), 'all');
  readonly workerLeaseMs = this.read.get('WORKER_LEASE_MS', integer(1000), 30_000);
  readonly skipQueueEnqueue = this.read.get('SKIP_QUEUE_ENQUEUE', flag, false);
  readonly pendingAgeSeconds = this.read.get('PENDING_AGE_SECONDS', decimal(0, 86_400), 30);
  /** How long new work lies before a fleet's workers take it. */
  readonly enqueueDelayMs = this.databaseUrl && this.skipQueueEnqueue ? this.pendingAgeSeconds * 1000 : 0;

  private constructor(private readonly read: SettingReader) {}

  /** Any variable of those that the settings were read from. */
  variable(name: string): string | undefined {
    return this.read.textOf(name);
  }
}
