import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from '@jest/globals';
import { tempFolder } from '../../test/support/world.js';
import { readEnvironment } from './environment.js';
import { Settings } from './settings.js';

describe('settings', () => {
  it('have defaults, which an empty value does not hide', () => {
    expect(Settings.from({ PORT: '', BACKEND_API_URL: ' ', MAX_TASK_RETRIES: '' })).toMatchObject({
      host: '127.0.0.1',
      port: 3000,
      backendUrl: undefined,
      maxTaskRetries: 3,
      chapterSlots: 15,
      defaultDomainDelayMs: 1000,
    });
  });

  it.each([
    [
      { START_PAUSED: 'YES', SWITCH_LIBRARY: 'Off' },
      { startPaused: true, switchLibrary: false },
    ],
    [
      { LIBRARY_PATH: '~/Comics', SITE_PROFILES_PATH: '~old' },
      { libraryPath: join(homedir(), 'Comics'), siteProfilesPath: resolve('~old') },
    ],
    [{ UPLOADER_API_KEY: ' a, b,,a ' }, { uploaderKeys: ['a', 'b'] }],
    [{ PRIVATE_SOURCE_HOSTS: 'NAS.example, [::1]' }, { privateSourceHosts: ['nas.example', '::1'] }],
    [{ PROCESSOR_INTERVAL_MS: '500' }, { cachePurgeIntervalMs: 500 }],
    [
      { MAX_TASK_RETRIES: '0', CHAPTER_ZERO_AS: '0.5' },
      { maxTaskRetries: 0, chapterZeroAs: 0.5 },
    ],
    [
      { DEFAULT_LANGUAGE: 'pt_BR', LOG_LEVEL: 'WARN' },
      { defaultLanguage: 'pt-br', logLevel: 'warn' },
    ],
    [
      { DEDUP_STALE_HOURS: '1.5', DEDUP_STALE_REJECTED_HOURS: '9' },
      { stalePublishedHours: 1.5, staleRejectedHours: 9, staleDefaultHours: 1.5 },
    ],
  ])('read %j', (environment, expected) => {
    expect(Settings.from(environment)).toMatchObject(expected);
  });

  it.each([
    ['PORT', '65536'],
    ['FETCH_TIMEOUT_MS', '30s'],
    ['FETCH_TIMEOUT_MS', '2147483648'],
    ['MAX_CONCURRENT_SCANS', '0'],
    ['START_PAUSED', 'maybe'],
    ['SCRAPER_BASE_URL', 'https://a.example,scraper:3000'],
    ['PRIVATE_SOURCE_HOSTS', 'https://nas.example/'],
    ['JOB_TTL_DAYS', 'NaN'],
    ['ADMIN_API_KEY', 'sécret'],
  ])('refuse %s=%s by name, without repeating the value', (name, value) => {
    expect(() => Settings.from({ [name]: value })).toThrow(new RegExp(`^${name} must be [^\n]+$`));
    if (name.endsWith('KEY')) expect(() => Settings.from({ [name]: value })).not.toThrow(value);
  });

  it('refuse half of a pair', () => {
    expect(() => Settings.from({ BACKEND_API_URL: 'https://a.example/v1' })).toThrow(/UPLOADER_BASE_URL must be set/);
    expect(() => Settings.from({ KOMGA_URL: 'https://a.example' })).toThrow(/KOMGA_API_KEY and KOMGA_LIBRARY_ID/);
  });
});

describe('.env', () => {
  function read(content, variables = {}) {
    const file = join(tempFolder(), '.env');
    writeFileSync(file, content);
    return readEnvironment(file, variables);
  }

  it.each([
    { name: 'a byte order mark and CRLF', content: '\ufeffPORT=1\r\nLIBRARY_PATH=Café\r\n' },
    { name: 'UTF-16', content: Buffer.from('\ufeffPORT=1\r\nLIBRARY_PATH=Café', 'utf16le') },
    { name: 'Windows-1252', content: Buffer.from('PORT=1\nLIBRARY_PATH=Café', 'latin1') },
    { name: 'export, quotes and comments', content: '# Mine\n\nexport PORT="1" # low\n  LIBRARY_PATH = \'Café\'' },
    { name: 'lower case and bare CR', content: 'port=1\rlibrary_path=Café' },
  ])('may be saved with $name', ({ content }) => {
    expect(read(content)).toEqual({ PORT: '1', LIBRARY_PATH: 'Café' });
  });

  it('gives way to a variable of the process, unless that is empty', () => {
    expect(read('PORT=1\nHOST=a', { PORT: '2', HOST: '' })).toEqual({ PORT: '2', HOST: 'a' });
  });

  it('names a line that is no setting, and may be absent', () => {
    expect(() => read('PORT=1\nBACKEND_API_URL https://a.example')).toThrow(/line 2/);
    expect(readEnvironment(join(tempFolder(), '.env'), {})).toEqual({});
  });

  it('works as the example has it', () => {
    const example = fileURLToPath(new URL('../../.env.example', import.meta.url));
    expect(() => Settings.from(readEnvironment(example, {}))).not.toThrow();
  });
});
