// What a release has stored opens, whole, in every later one. The fixtures are never edited.
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { BookIndex } from '../../src/library/folder/book-index.js';
import { createApp, startApp } from '../support/app.js';
import { samePages } from '../support/files.js';
import { startWordPressSite } from '../support/wordpress.js';
import { API_KEY, world } from '../support/world.js';
import { CROW, RELEASES, SITE_HOST } from './release.js';

describe.each(readdirSync(RELEASES))('what version %s stored', (version) => {
  const isOlderThan02 = version.startsWith('0.1.');
  const stored = (name) => join(RELEASES, version, name);
  const replies = JSON.parse(readFileSync(stored('replies.json'), 'utf8'));
  const storedSeries: any[] = Object.values(replies).filter((reply: any) => reply.manga_slug);
  const crow = storedSeries.find(({ series_title }) => series_title === CROW.title);

  async function open({ withDatabase }) {
    const app = await createApp({
      PRIVATE_SOURCE_HOSTS: SITE_HOST,
      SITE_PROFILES_PATH: stored('sites'),
      DATABASE_URL: '',
      // A fixture's history grows old.
      HISTORY_DAYS: 36_500,
    });
    cpSync(stored('library'), app.env.LIBRARY_PATH, { recursive: true });
    if (withDatabase) cpSync(stored('scraper.db'), app.env.DATABASE_PATH);
    return app.start();
  }

  async function expectOnlyChapter3Fetched(app, series, id) {
    const { sync_progress, open_reviews } = await app.waitFor(
      id,
      (now) => now.status === 'idle' && now.backend_chapter_count === 4,
    );
    expect([sync_progress, open_reviews]).toEqual([{ total: 1, completed: 1, failed: 0 }, 0]);
    expect(app.books().map(({ number }) => number)).toEqual(CROW.chapters);
    expect(samePages(app.books().at(-1).pages, series.pagesOf(3))).toBe(true);
    expect(await app.ok('POST', `/manga/${id}/verify`)).toMatchObject({ checked: 4, damaged: [] });
    const sizes = app.books().map(({ path }) => statSync(`${app.env.LIBRARY_PATH}/${path}`).size);
    expect((await app.detail(id)).size_bytes).toBe(sizes.reduce((sum, size) => sum + size));
  }

  it('is shown as it was then', async () => {
    const app = await open({ withDatabase: true });
    for (const [path, reply] of Object.entries(replies)) expect(await app.ok('GET', path)).toMatchObject(reply);
    expect(await app.ok('GET', '/overview')).toMatchObject({ paused: true, profile_problems: [] });
    expect((await app.ok('GET', '/domains')).sources).toContain('tinted');
  });

  it('has its domains unwatched if they are from before watches', async () => {
    const { domains } = await (await open({ withDatabase: true })).ok('GET', '/domains');
    expect([...new Set(domains.map(({ watch }) => watch))]).toEqual([isOlderThan02 ? 'off' : 'auto']);
  });

  it('goes on syncing, and fetches only what it lacked', async () => {
    const app = await open({ withDatabase: true });
    const series = (await startWordPressSite(world, { theme: 'madara' })).addSeries(CROW);
    for (const route of ['/webhooks/subscriptions', '/jobs', '/sync-jobs']) {
      const { jobs, subscriptions = jobs } = await app.ok('GET', route);
      for (const { id } of subscriptions) await app.ok('DELETE', `${route}/${id}`);
    }
    await app.update(crow.id, { manga_url: series.url });
    await app.setDomain(SITE_HOST, 0, 2, { is_active: true });
    await app.ok('POST', '/resume');
    await expectOnlyChapter3Fetched(app, series, crow.id);
  });

  it('has its files read again if their names may have been misread', async () => {
    const app = await open({ withDatabase: true });
    const books = await app.get(BookIndex).stored(crow.manga_id);
    expect(books.map(({ damage }) => damage)).toEqual([null, null, null]);
    expect(books.filter(({ fingerprint }) => fingerprint === '')).toHaveLength(isOlderThan02 ? 3 : 0);
  });

  it('has a library that is adopted without its database', async () => {
    const app = await open({ withDatabase: false });
    const series = (await startWordPressSite(world, { theme: 'madara' })).addSeries(CROW);
    await expectOnlyChapter3Fetched(app, series, await app.register({ manga_url: series.url }));
  });

  it('has an export that imports', async () => {
    const app = await startApp();
    await app.setDomain(SITE_HOST, 0, 1, { is_active: false });
    await app.call('POST', '/manga/import', readFileSync(stored('export.csv')), {
      'x-api-key': API_KEY,
      'content-type': 'text/csv',
    });
    for (const { manga_id, manga_url, series_title, priority, ignored_chapters, check_mode } of storedSeries) {
      expect(await app.detail(manga_id)).toMatchObject({
        manga_url,
        series_title,
        priority,
        ignored_chapters,
        check_mode,
      });
    }
  });
});
