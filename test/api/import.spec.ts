import { randomUUID } from 'node:crypto';
import { describe, expect, it } from '@jest/globals';
import { HOUR_MS } from '../../src/common/time/clock.js';
import { startApp, startWithSite, startWithUpstream } from '../support/app.js';
import { API_KEY, world } from '../support/world.js';

const urlOf = (name) => `https://comics.example/manga/${name}/`;
const dormant = (name, rest = {}) => ({
  manga_url: urlOf(name),
  manga_id: randomUUID(),
  series_title: name,
  auto_sync_enabled: false,
  ...rest,
});
const exportOf = async (app) => (await app.call('GET', '/manga/export')).text;
const statusesOf = ({ results }) => results.map(({ status }) => status);

async function importInto(app, file, query = '') {
  const headers = { 'x-api-key': API_KEY, 'content-type': 'text/csv' };
  const { status, data } = await app.call('POST', `/manga/import?${query}`, file, headers);
  expect(status).toBe(201);
  return data;
}

describe('an edited export', () => {
  async function startWithEdits() {
    const app = await startApp();
    const [crow, tin] = [dormant('crow', { tags: ['weekly', 'old'], start_chapter: 41 }), dormant('tin')];
    await app.ok('POST', '/manga/bulk', { manga: [crow, tin] });
    const edited = (await exportOf(app))
      .replace(',crow,360,', ',Salt and Crow,720,')
      .replace(',41,', ',,')
      .replace('weekly|old', 'new');
    const change = {
      series_title: 'crow',
      before: { series_title: 'crow', check_interval_minutes: 360, start_chapter: 41, tags: ['weekly', 'old'] },
      after: { series_title: 'Salt and Crow', check_interval_minutes: 720, start_chapter: null, tags: ['new'] },
    };
    return { app, crow, edited, change };
  }
  const changesIn = ({ results }) => results.filter(({ after }) => after);

  it('is applied with mode=update, after a dry run that shows each change', async () => {
    const { app, crow, edited, change } = await startWithEdits();
    const dryRun = await importInto(app, edited, 'mode=update&dry_run=true');
    expect(dryRun).toMatchObject({ updated: 1, skipped: 1, unapplied: 0 });
    expect(changesIn(dryRun).map(({ series_title, before, after }) => ({ series_title, before, after }))).toEqual([
      change,
    ]);
    expect(await app.detail(crow.manga_id)).toMatchObject(change.before);

    expect(await importInto(app, edited, 'mode=update')).toEqual(dryRun);
    expect(await app.detail(crow.manga_id)).toMatchObject(change.after);
    expect(await importInto(app, edited, 'mode=update')).toMatchObject({ updated: 0, skipped: 2 });
  });

  it('is said not to be applied without that mode', async () => {
    const { app, crow, edited, change } = await startWithEdits();
    const outcome = await importInto(app, edited);
    expect(outcome).toMatchObject({ updated: 0, skipped: 2, unapplied: 1 });
    expect(changesIn(outcome)).toMatchObject([{ ...change, reason: expect.stringContaining('not applied') }]);
    expect(await app.detail(crow.manga_id)).toMatchObject(change.before);
  });

  it('leaves alone the settings that it has no column for, and a URL that is only spelt otherwise', async () => {
    const { app, crow } = await startWithEdits();
    const file = `url,priority,interval,auto sync\nwww.comics.example/manga/crow,5,,\n${urlOf('new')},1,,no`;
    expect(statusesOf(await importInto(app, file, 'mode=update'))).toEqual(['updated', 'created']);
    expect(await app.detail(crow.manga_id)).toMatchObject({ ...crow, priority: 5, check_interval_minutes: 360 });
  });

  it("refuses another series' URL or folder, and applies the other rows", async () => {
    const app = await startApp();
    const all = ['a', 'b', 'c', 'd'].map((name) => dormant(name));
    await app.ok('POST', '/manga/bulk', { manga: [...all, dormant('other')] });
    const cells = [`${urlOf('other')},`, `${urlOf('b')},Shelf`, `${urlOf('c')},shelf`, `${urlOf('moved')},`];
    const file = `manga_id,url,folder\n${all.map(({ manga_id }, index) => `${manga_id},${cells[index]}`).join('\n')}`;
    for (const query of ['mode=update&dry_run=true', 'mode=update']) {
      expect(statusesOf(await importInto(app, file, query))).toEqual(['invalid', 'updated', 'invalid', 'updated']);
    }
    expect((await app.detail(all[3].manga_id)).manga_url).toBe(urlOf('moved'));
  });
});

describe('an export', () => {
  async function startWithBooks() {
    const { app, site } = await startWithSite();
    const { url } = site.addSeries({ slug: 'crow', title: 'Salt: Crow', chapters: [1] });
    return { app, series: await app.sync({ manga_url: url }) };
  }

  it('changes and fetches nothing if it is not edited', async () => {
    const { app, series } = await startWithBooks();
    const rich = dormant('rich', {
      series_title: undefined,
      priority: -3,
      language: 'pt-br',
      preferred_groups: ['A, B', '@C|D; E'],
      start_chapter: 0,
      ignored_chapters: ['7', 1.125, '10-12'],
      fallback_urls: ['https://a.example/x,y'],
      folder: 'old/+Rich',
      chapter_overrides: { 'https://comics.example/p?a=1': 0.5, 'https://comics.example/ad': null },
      tags: ['=1', 'a, b'],
    });
    await app.register(rich);
    const [file, before] = [await exportOf(app), await app.ok('GET', '/manga')];
    expect(await importInto(app, file)).toMatchObject({ skipped: 2, unapplied: 0 });

    app.clock.advance(1000 * HOUR_MS);
    world.calls.length = 0;
    expect(await importInto(app, file, 'mode=update')).toMatchObject({ skipped: 2, updated: 0, requeued: 0 });
    expect([await app.ok('GET', '/manga'), world.calls]).toEqual([before, []]);
    expect((await app.detail(series.id)).folder).toBeNull();
  });

  it('carries the folder in use, and warns that a new one leaves the files behind', async () => {
    const { app } = await startWithBooks();
    const file = await exportOf(app);
    expect(file).toContain(',Salt Crow,');
    const { results } = await importInto(app, file.replace(',Salt Crow,', ',Shelf,'), 'mode=update&dry_run=true');
    expect(results).toMatchObject([
      { before: { folder: 'Salt Crow' }, after: { folder: 'Shelf' }, reason: expect.stringContaining('fetched again') },
    ]);
  });
});

describe('a bad row', () => {
  it('is one whose folder an earlier row or a series that is never scanned has named', async () => {
    const app = await startApp();
    await app.register(dormant('known', { folder: 'Known' }));
    const rows = ['Shelf', 'SHELF', 'known'].map((folder, index) => `${urlOf(index)},${folder},no`);
    for (const query of ['dry_run=true', '']) {
      const outcome = await importInto(app, ['url,folder,auto sync', ...rows].join('\n'), query);
      expect(statusesOf(outcome)).toEqual(['created', 'invalid', 'invalid']);
      expect(outcome.results[1].reason).toMatch(/^folder "SHELF" is named by an earlier row/);
    }
  });

  it('is told by its title and its bad values', async () => {
    const file = `title,url,priority,blocked\nCrow,${urlOf('a')},high,maybe\nTin,Dr.Stone`;
    expect((await importInto(await startApp(), file, 'dry_run=true')).results.map(({ reason }) => reason)).toEqual([
      expect.stringMatching(
        /^"Crow": priority "high" must be a whole number .*; blocked "maybe" must be true or false/,
      ),
      expect.stringMatching(/^"Tin": manga_url "Dr.Stone" is not a URL/),
    ]);
  });

  it("is not one with a number for its ID, unless a site's library needs the id", async () => {
    const file = `ID,url\n1,${urlOf('a')}`;
    expect(await importInto(await startApp(), file, 'dry_run=true')).toMatchObject({ created: 1 });
    expect(await importInto((await startWithUpstream()).app, file, 'dry_run=true')).toMatchObject({
      invalid: 1,
      notes: [expect.stringMatching(/"ID" .* column named manga_id/)],
    });
  });
});
