import { expect, it } from '@jest/globals';
import { startApp } from '../support/app.js';

async function start(rows) {
  const app = await startApp();
  const manga = rows.map((row, n) => ({
    manga_url: `https://comics.example/manga/s${n}/`,
    auto_sync_enabled: false,
    ...row,
  }));
  const { results } = await app.ok('POST', '/manga/bulk', { manga });
  const count = async (query) => (await app.ok('GET', `/manga?${new URLSearchParams(query)}`)).total;
  return {
    app,
    results,
    count,
    edit: (filter, changes, dry_run = false) => app.ok('PATCH', '/manga', { filter, changes, dry_run }),
  };
}

it('changes all that match, though the change takes them out of the filter', async () => {
  const { app, count, edit } = await start(
    Array.from({ length: 130 }, (_, n) => ({ tags: n < 120 ? ['New', 'kept'] : [] })),
  );
  const changes = { add_tags: ['Weekly'], remove_tags: ['new'], priority: 3 };
  expect([(await edit({ tag: 'NEW' }, changes, true)).updated, await count({ tag: 'weekly' })]).toEqual([120, 0]);
  expect([
    (await edit({ tag: 'NEW' }, changes)).updated,
    await count({ tag: 'weekly' }),
    await count({ tag: 'week' }),
  ]).toEqual([120, 120, 0]);
  expect(await edit({}, { priority: 3 })).toEqual({ updated: 10, matched: 130, refused: [] });
  expect((await app.ok('GET', '/manga/tags')).tags).toEqual([
    { tag: 'kept', series_count: 120 },
    { tag: 'Weekly', series_count: 120 },
  ]);
});

it('takes either kind of id, and says which series it could not change', async () => {
  const manga_url = 'https://comics.example/manga/twin/';
  const { results, edit } = await start([{ manga_url }, { manga_url, language: 'fr' }, {}, {}]);
  expect((await edit({ ids: [] }, { priority: 1 })).matched).toBe(0);
  expect(await edit({ ids: [results[0].id, results[2].manga_id] }, { language: 'fr' })).toMatchObject({
    updated: 1,
    refused: [{ id: results[0].id, reason: expect.stringContaining('already registered') }],
  });
});

it.each([
  [{ filter: { domain: 'a.example' }, changes: { priority: 1 } }, 'Unknown field: domain'],
  [{ filter: {}, changes: { folder: 'a' } }, 'differs from series to series'],
  [{ filter: {}, changes: { priority: 'high' } }, 'priority must be'],
  [{ filter: {}, changes: {} }, 'at least one'],
  [{ changes: { priority: 1 } }, 'filter must be'],
])('refuses %j', async (body, problem) => {
  const { app } = await start([{}]);
  expect((await app.call('PATCH', '/manga', body)).json.error).toContain(problem);
});

it('finds a title as people type it', async () => {
  const { count } = await start([{ series_title: 'The Duke’s Pokémon Café – Ōoku' }, { series_title: 'ガガ' }]);
  for (const title of ["duke's", 'DUKE’S', 'pokemon cafe - ooku', 'Poke\u0301mon', 'ガ']) {
    expect(await count({ title })).toBe(1);
  }
  expect(await count({ title: 'カ' })).toBe(0);
});
