import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { listFiles, png } from '../support/files.js';
import { startShelf, theirs } from '../support/shelf.js';
import { until } from '../support/world.js';

const CHAPTERS = [1, 2, 3, 4, 5].map((number) => ({ number, volume: number < 5 ? Math.ceil(number / 2) : null }));
const fetched = (archives) => archives().flatMap((path) => /Crow Ch\. (\d+)/.exec(path)?.slice(1).map(Number) ?? []);

it.each([
  { name: 'Crow v01.cbz', wanted: [3, 4, 5] },
  { name: 'Crow v01-02.cbz', wanted: [5] },
  { name: 'Crow v01 c001-003.cbz', wanted: [4, 5] },
  { name: 'Crow c001-009.cbz', wanted: [] },
  { name: 'Omnibus.cbz', content: theirs('<Number>2-4</Number>'), wanted: [1, 5] },
  { name: 'Crow v02.cbz', content: theirs('<Number>2</Number>'), wanted: [1, 2, 5] },
  { name: 'Crow v07.cbz', wanted: [1, 2, 3, 4, 5], notices: ['volume_file'] },
  { name: 'Crow v01.cbz', content: theirs().subarray(0, 99), wanted: [1, 2, 3, 4, 5], notices: ['damaged_file'] },
])('fetches $wanted beside $name', async ({ name, content, wanted, notices = [] }) => {
  const { app, sync, place, archives } = await startShelf(CHAPTERS);
  place(`Crow/${name}`, content);
  const detail = await app.rescan((await sync()).id);
  expect([fetched(archives), detail.notices.map(({ kind }) => kind)]).toEqual([wanted, notices]);
  expect(detail.backend_chapter_count).toBe(5);
  expect((await app.chapters(detail.id)).map(({ status }) => status)).toEqual(Array(5).fill('present'));
});

it('counts from the start of the volume where the source does', async () => {
  const { sync, place, archives } = await startShelf(
    [1, 2].flatMap((volume) => [1, 2, 3].map((number) => ({ volume, number }))),
  );
  place('Crow/Crow v02 c001-002.cbz');
  await sync({ numbering: 'continuous' });
  expect(fetched(archives)).toEqual([1, 2, 3, 6]);
});

it('takes "2-3" for a part of chapter 2 where there is a "2-1"', async () => {
  const { sync, place, archives } = await startShelf([2, 3]);
  for (const part of [1, 3]) place(`Crow/Chapter 2-${part}.cbz`);
  await sync();
  expect(fetched(archives)).toEqual([2, 3]);
});

it('misses no chapter of a volume in a check, never replaces it, and fetches them once it has gone', async () => {
  const { app, library, sync, place, archives } = await startShelf(CHAPTERS);
  place('Crow/Crow v01.cbz');
  const { id } = await sync();
  expect(await app.ok('POST', `/manga/${id}/verify`, { repair: true })).toMatchObject({ missing: [], repairing: [] });
  expect((await app.chapters(id))[0]).toMatchObject({ library_id: 'Crow v01.cbz', size_bytes: null });

  await app.ok('POST', `/manga/${id}/chapters/1/refetch`);
  await until('the file', () => fetched(archives).includes(1));
  await app.waitForStatus(id);
  rmSync(join(library, 'Crow/Crow v01.cbz'));
  await app.rescan(id);
  expect(fetched(archives)).toEqual([1, 2, 3, 4, 5]);
});

it('measures a series with its volumes and folders of images, and the disk', async () => {
  const { app, library, sync, place } = await startShelf(CHAPTERS);
  place('Crow/Crow v01.cbz');
  place('Crow/Chapter 3/1.png', png('loose'));
  const detail = await sync();
  const bytes = listFiles(join(library, 'Crow')).reduce(
    (sum, name) => sum + statSync(join(library, 'Crow', name)).size,
    0,
  );
  expect([detail.size_bytes, (await app.ok('GET', '/manga')).manga[0].size_bytes]).toEqual([bytes, bytes]);
  const { disk_free_bytes: free, disk_total_bytes: total } = await until('the disk', async () => {
    const overview = await app.ok('GET', '/overview');
    return overview.disk_free_bytes !== null && overview;
  });
  expect(free).toBeGreaterThan(0);
  expect(total).toBeGreaterThanOrEqual(free);
});
