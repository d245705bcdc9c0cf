import { describe, expect, it } from '@jest/globals';
import { startShelf } from '../matching/shelf.js';
import { startApp } from '../support/app.js';
import { API_KEY, failCalls } from '../support/world.js';
import { Shell, WITHOUT_NEST } from './shell.js';

const shellFor = (app) => new Shell({ PORT: new URL(app.url).port, ADMIN_API_KEY: API_KEY });

async function startWithSeries() {
  const app = await startApp();
  const manga = [
    ['comics.example/crow', 'Café Crow'],
    ['comics.example/crow-2', 'Café Crow 2'],
    ['comics.example/twin', 'Twin'],
    ['other.example/twin', 'Twin'],
  ].map(([address, series_title]) => ({ manga_url: `https://${address}/`, series_title, auto_sync_enabled: false }));
  await app.ok('POST', '/manga/bulk', { manga });
  const registry = async () => (await app.ok('GET', '/manga?sort=series_title')).manga;
  return { app, registry, shell: shellFor(app) };
}

it('searches, and names what is added already and the sites that failed', async () => {
  const { dex, madara, themesia, app, know } = await startShelf();
  dex.addSeries({ title: 'Salt and Crow 2', chapters: [1] });
  const { url } = madara.addSeries({ slug: 'crow', title: 'Salt and Crow', chapters: [1, 2] });
  await app.sync({ manga_url: url });
  await know(themesia);
  failCalls(({ service }) => service === `site:${themesia.domain}`, { status: 500 });
  const shell = shellFor(app);

  const { code, stdout } = await shell.start(['search', 'salt', 'and', 'crow'], { nodeOptions: WITHOUT_NEST }).ended;
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Salt and Crow +2 +yes +http.*\nSalt and Crow 2.* no +https:\/\/mangadex.*\nNo results from 127.0.0.3: .*500/,
  );
  expect(await shell.json('search', 'elm', '--domain', madara.domain)).toEqual({ code: 0, results: [], failures: [] });
  expect(await shell.json('search', 'elm')).toMatchObject({ code: 3, failures: [{ source_domain: themesia.domain }] });
});

describe('set', () => {
  it('changes one series by its title, URL or id', async () => {
    const { registry, shell } = await startWithSeries();
    const before = await registry();
    const changes = ['--priority', '-5', '--ignore', '7,10-12', '--add-tags', 'old, odd', '--rename', 'Crow'];
    expect((await shell.run('set', 'cafe crow', ...changes, '--dry-run')).stdout).toContain('Would change "Café Crow"');
    expect(await registry()).toEqual(before);

    const { code, stdout } = await shell.start(['set', 'cafe crow', ...changes], { nodeOptions: WITHOUT_NEST }).ended;
    expect([code, stdout]).toEqual([0, 'Changed "Café Crow".\n']);
    const crow = async () => (await registry()).find(({ id }) => id === before[0].id);
    expect(await crow()).toMatchObject({
      series_title: 'Crow',
      priority: -5,
      ignored_chapters: [7, '10-12'],
      tags: ['old', 'odd'],
    });

    await shell.run('set', 'comics.example/crow', '--ignore', 'none', '--remove-tags', 'odd');
    expect(await crow()).toMatchObject({ ignored_chapters: [], tags: ['old'] });
    expect((await shell.run('set', before[0].manga_id, '--rename', 'Crow')).stdout).toBe('"Crow" stays as it is.\n');
  });

  it('changes nothing for a title that is shared or partial, or if a part is refused', async () => {
    const { registry, shell } = await startWithSeries();
    const before = await registry();
    const refusalOf = async (...args) => {
      const { code, error } = await shell.json('set', ...args, '--priority', '5');
      expect(code).toBe(1);
      return error;
    };
    expect(await refusalOf('Twin')).toMatch(new RegExp(`names 2 series[^]*${before[3].manga_id}`));
    expect(await refusalOf('Crow 2')).toMatch(/whole title[^]*Café Crow 2/);
    expect(await refusalOf('Café Crow', '--url', 'https://other.example/twin/')).toContain('already registered');
    expect(await refusalOf('Café Crow', '--rename', 'Crow', '--add-tags', 'a'.repeat(101))).toContain('add_tags');
    expect(await registry()).toEqual(before);
  });

  it('changes all that a filter matches', async () => {
    const { shell } = await startWithSeries();
    const tagging = ['set', '--domain', 'comics.example', '--add-tags', 'weekly'];
    expect(await shell.json(...tagging, '--dry-run')).toMatchObject({ code: 0, updated: 3, dry_run: true });
    expect(await shell.json('set', '--tag', 'weekly', '--priority', '1')).toMatchObject({ code: 1, matched: 0 });
    expect((await shell.run(...tagging)).stdout).toBe('Changed 3 of 3 series.\n');
    expect((await shell.json('list', '--tag', 'weekly')).total).toBe(3);
    expect((await shell.run('set', '--all', '--add-tags', 'weekly')).stdout).toBe('Changed 1 of 4 series.\n');
  });
});
