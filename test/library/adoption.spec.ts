import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from '@jest/globals';
import { startWithSite } from '../support/app.js';
import { listFiles, png, readZip, writeZip } from '../support/files.js';
import { holdCalls, until, untilCalls } from '../support/world.js';

const PAGE = png('theirs');
const cbz = (xml = '') => writeZip([['1.png', PAGE], ...(xml ? [['ComicInfo.xml', Buffer.from(xml)]] : [])]);
const comicInfo = (series, number) => `<ComicInfo><Series>${series}</Series><Number>${number}</Number></ComicInfo>`;

/** `files` are paths, or pairs of a path and its content. */
async function start(files, { title = 'Unit 7', chapters = [1, 2, 2.5, 7] } = {}) {
  const { site, app } = await startWithSite();
  const library = app.env.LIBRARY_PATH;
  const placed = new Map();
  const place = (file) => {
    const [path, content = path.endsWith('.cbz') ? cbz() : PAGE] = [file].flat();
    mkdirSync(dirname(join(library, path)), { recursive: true });
    writeFileSync(join(library, path), content);
    placed.set(path, Buffer.from(content));
  };
  files.forEach(place);
  const series = site.addSeries({ slug: 'unit-7', title, chapters });
  return {
    site,
    app,
    series,
    library,
    place,
    sync: (options = {}, status = 'idle') => app.sync({ manga_url: series.url, ...options }, status),
    added: () => listFiles(library).filter((path) => !placed.has(path) && !path.startsWith('.')),
    changed: () => [...placed.keys()].filter((path) => !readFileSync(join(library, path)).equals(placed.get(path))),
  };
}

it.each([
  {
    tool: 'Mihon',
    folder: 'Example Scans (EN)/Unit 7',
    files: ['Group A_Chapter 1_a1b2c3.cbz', 'Chapter 2_123456.cbz', 'Team 9_Ch.2.5.cbz', 'Chapter 7_tmp/001.png'],
  },
  {
    tool: 'Suwayomi',
    folder: 'mangas/Example Scans (EN)/Unit 7',
    files: ['Group A_Chapter 1/001.png', 'Vol.1 Ch.2 - Rain/001.png', 'Chapter 2.5.cbz', 'cover.png'],
  },
  {
    tool: 'Kaizoku',
    folder: 'Unit_7',
    files: ['[0005]_Chapter_1.cbz', '[0006]_Chapter_2.cbz', '[0007]_Chapter_2.5.cbz'],
  },
  {
    tool: 'Tranga',
    folder: 'Unit 7',
    files: ['Unit 7 - Ch.1.cbz', 'Unit 7 - Vol.7 Ch.2 - 7 Days.cbz', 'Unit 7 - Vol.1 Ch.2.5.cbz'],
  },
  {
    tool: 'HakuNeko',
    folder: 'Mangas/UNIT 7!',
    files: ['Chapter 01/1.png', 'Unit 7 Chapter 2/1.png', 'Chapter 2.5.cbz'],
  },
  {
    tool: 'gallery-dl',
    folder: 'comics/Unit 7',
    files: ['c001/Unit 7_c001_001.png', 'v07 c002: Rain/Unit 7_c002_001.png', 'v01 c002.5.cbz'],
  },
])('takes over the folder that $tool left, and changes nothing in it', async ({ folder, files }) => {
  const { sync, added, changed } = await start(files.map((file) => `${folder}/${file}`));
  expect(await sync()).toMatchObject({ library_folder: folder, backend_chapter_count: 4, sync_progress: { total: 1 } });
  expect(added()).toEqual([expect.stringMatching(/Ch\. 0007\.cbz$/)]);
  expect([dirname(added()[0]), changed()]).toEqual([folder, []]);
});

it('believes ComicInfo.xml before a name, reuses its Series, and leaves series.json and the cover alone', async () => {
  const { app, library, sync, added, changed } = await start([
    ['Unit 7/Chapter 7.cbz', cbz(comicInfo('Unit Seven', '1'))],
    ['Unit 7/b.cbz', cbz(comicInfo('Unit Seven', '002'))],
    ['Unit 7/c.cbz', cbz(comicInfo('Other', '2,5'))],
    ['Unit 7/series.json', '{"metadata": {"name": "Mine"}}'],
    'Unit 7/folder.png',
  ]);
  await app.rescan((await sync()).id);
  expect([added(), changed()]).toEqual([['Unit 7/Unit Seven Ch. 0007.cbz'], []]);
  expect(
    readZip(readFileSync(join(library, added()[0])))
      .get('ComicInfo.xml')
      .toString(),
  ).toContain('>Unit Seven<');
});

it('gives a notice for files with no number, volumes, image folders and doubles', async () => {
  const names = ['Artbook.cbz', 'Unit 7 v01.cbz', 'Chapter 1/1.png', 'Chapter 2.cbz', 'Group B_Chapter 2.cbz'];
  const { sync } = await start(names.map((name) => `Unit 7/${name}`));
  const messages = Object.fromEntries((await sync()).notices.map(({ kind, message }) => [kind, message]));
  expect(messages).toMatchObject({
    unnumbered_file: expect.stringContaining('Artbook.cbz'),
    volume_file: expect.stringContaining('v01'),
    image_folder: expect.stringContaining('Chapter 1'),
    duplicate_in_library: expect.stringContaining('Group B'),
  });
});

it('gives each of two series whose titles differ only in punctuation its own folder', async () => {
  const files = ['Unit 7!/Chapter 1.cbz', ...[1, 2, 3].map((number) => `Unit_7!!/Chapter ${number}.cbz`)];
  const { site, app, sync, added } = await start(files, { title: 'Unit 7!', chapters: [1, 2] });
  const sequel = site.addSeries({ slug: 'sequel', title: 'Unit 7!!', chapters: [1, 2, 3] });
  expect((await sync()).library_folder).toBe('Unit 7!');
  expect((await app.sync({ manga_url: sequel.url })).library_folder).toBe('Unit_7!!');
  expect(added()).toEqual(['Unit 7!/Unit 7! Ch. 0002.cbz']);
});

it.each([
  { title: 'Unit 7', folder: 'Unit 7 (2019)' },
  { title: 'Unit 7', folder: 'Shelf/Unit 7 (2019-2022) (Digital)' },
  { title: 'Unit 7', folder: 'Unit 7 ' },
  { title: '#Unit', folder: '#Unit' },
  { title: '@ Unit', folder: '@ Unit' },
  { title: '.unit//Seven', folder: '.unit__Seven', name: '.unit__Seven Ch. 1.cbz' },
  { title: 'Unit 7', folder: 'Unit 7', name: 'Volume 01/Chapter 1.cbz' },
  { title: 'Unit 7', folder: 'Unit 7', name: 'Unit 7 v01/Chapter 1/1.png' },
  { title: 'Unit+', folder: 'Unit+' },
  { title: 'Unit+', folder: 'Unit', series: 'Unit+' },
  { title: 'Unit!', folder: 'Unit' },
  { title: 'Unit♪', folder: 'Unit' },
  { title: 'Unit°', folder: 'Unit_' },
  { title: 'The Units’', folder: 'The Units' },
  { title: 'Salt + Crow', folder: 'Salt+ Crow' },
  { title: 'Unit', folder: 'Unit (2019)', name: 'Unit v01 (2019)/Chapter 1.cbz' },
  { title: 'Salt☆Crow', folder: 'Salt Crow' },
])('adopts $folder with $name for $title', async ({ title, folder, name = 'Chapter 1.cbz', series }: any) => {
  const file = series ? [`${folder}/${name}`, cbz(comicInfo(series, 1))] : `${folder}/${name}`;
  const { sync, library } = await start([file], { title, chapters: [1, 2] });
  expect(await sync()).toMatchObject({ library_folder: folder, backend_chapter_count: 2, sync_progress: { total: 1 } });
  expect(readdirSync(join(library, folder)).filter((one) => one.endsWith('Ch. 0002.cbz'))).toHaveLength(1);
});

it.each([
  { title: 'Unit', theirs: ['Unit+'], ours: 'Unit' },
  { title: 'Unit+', theirs: ['Unit'], ours: 'Unit+' },
  { title: 'Unit!!', theirs: ['Unit'], ours: 'Unit!!' },
  { title: 'Unit', theirs: ['Unit (1987)'], ours: 'Unit' },
  { title: 'Unit', theirs: ['.Unit'], ours: 'Unit (2)' },
  { title: 'Unit!', theirs: ['Unit!!'], ours: 'Unit!' },
  { title: 'Unit', theirs: ["Unit'"], ours: 'Unit (2)' },
  { title: 'Unit', theirs: ['Unit° (2015)'], ours: 'Unit' },
  { title: 'Unit', theirs: ['Unit'], series: 'Unit+', ours: 'Unit (2)' },
  { title: 'Unit', theirs: ['Unit (2016)', 'Unit (2021)'], ours: 'Unit' },
  { title: 'Unit', theirs: ['.stversions/Unit', '.private/Unit', '#recycle/Unit'], ours: 'Unit' },
])('does not take $theirs for $title', async ({ title, theirs, series, ours }: any) => {
  const files = theirs.map((folder) => [`${folder}/Chapter 1.cbz`, cbz(series && comicInfo(series, 1))]);
  const { sync } = await start(files, { title, chapters: [1, 2] });
  expect(await sync()).toMatchObject({ library_folder: ours, sync_progress: { total: 2 } });
});

it("chooses between namesakes by the series' year", async () => {
  const { sync } = await start(['Unit 7 (2019)/Chapter 1.cbz', 'Unit 7 (2024)/Chapter 1.cbz']);
  expect((await sync()).library_folder).toBe('Unit 7 (2024)');
});

it('repairs a chapter in its volume folder, and lists no volume as a series', async () => {
  const { app, sync, added, changed } = await start([['Unit 7/Vol. 1/Chapter 1.cbz', 'not a ZIP']], { chapters: [1] });
  expect((await app.ok('GET', '/library/unclaimed')).folders).toEqual(['Unit 7']);
  const { id } = await sync();
  await app.ok('POST', `/manga/${id}/verify`, { repair: true });
  await app.waitForStatus(id);
  expect([added(), changed()]).toEqual([[], ['Unit 7/Vol. 1/Chapter 1.cbz']]);
});

it.each([
  ['shelf/MINE', 'Shelf/Mine '],
  ['.Mine', '.mine'],
])('finds the folder option %j as %j', async (folder, onDisk) => {
  const { app, sync } = await start([`${onDisk}/Chapter 1.cbz`], { chapters: [1, 2] });
  const { id, ...detail } = await sync({ folder });
  expect(detail).toMatchObject({ library_folder: onDisk, sync_progress: { total: 1 } });
  expect((await app.rescan(id)).library_folder).toBe(onDisk);
});

it('takes a URL with a display parameter for the same series, and the same folder', async () => {
  const { app, series, sync } = await start([], { chapters: [1] });
  const { id } = await sync();
  const styled = { manga_url: `${series.url}?style=list` };
  expect((await app.call('POST', '/manga', styled)).status).toBe(409);
  await app.ok('DELETE', `/manga/${id}`);
  expect(await app.sync(styled)).toMatchObject({ library_folder: 'Unit 7', sync_progress: { total: 0 } });
});

it('lists the folders that no series has, and takes the one that the folder option names', async () => {
  const { site, app, sync } = await start([
    'old/Seventh Unit/Chapter 1.cbz',
    'Other/Chapter 1/1.png',
    '@eaDir/x/a.cbz',
  ]);
  const unclaimed = async () => (await app.ok('GET', '/library/unclaimed')).folders;
  expect(await unclaimed()).toEqual(['Other', 'old/Seventh Unit']);
  expect((await sync({ folder: 'old/Seventh Unit' })).sync_progress.total).toBe(3);
  expect(await unclaimed()).toEqual(['Other']);

  const rival = { manga_url: site.addSeries({ slug: 'rival', title: 'Seventh Unit', chapters: [1] }).url };
  expect((await app.call('POST', '/manga', { ...rival, folder: 'OLD/seventh unit' })).status).toBe(409);
  expect(await app.sync(rival)).toMatchObject({ library_folder: 'Seventh Unit', sync_progress: { total: 1 } });
});

it('moves to another folder when the option changes, and leaves the first as it is', async () => {
  const { app, sync, library } = await start(['Mine/Chapter 1.cbz'], { chapters: [1, 2] });
  const { id } = await sync();
  await app.update(id, { folder: 'Mine' });
  expect(await app.waitForStatus(id)).toMatchObject({ library_folder: 'Mine', sync_progress: { total: 1 } });
  expect(readdirSync(join(library, 'Unit 7')).filter((name) => name.endsWith('.cbz'))).toHaveLength(2);
});

it('does not overwrite a file that has our name for a chapter but holds another', async () => {
  const file = ['Crow/Crow Ch. 0002.cbz', cbz(comicInfo('Crow', '1'))];
  const { sync, changed } = await start([file], { title: 'Crow', chapters: [1, 2] });
  expect((await sync({}, 'error')).last_error).toMatch(/Rename that file/);
  expect(changed()).toEqual([]);
});

it.each(['Unit 7/Chapter 2.cbz', 'Unit 7/Chapter 2/1.png'])(
  'leaves alone a chapter that was put there while ours was being fetched: %s',
  async (path) => {
    const { app, series, place, added, changed } = await start(['Unit 7/Chapter 1.cbz'], { chapters: [1, 2] });
    const isPage = (call) => series.chapters[1].imageUrls.includes(call.url.href);
    const release = holdCalls(isPage);
    const id = await app.register({ manga_url: series.url });
    await untilCalls(isPage);
    place(path);
    release();
    await app.waitForStatus(id);
    await until('our copy to be discarded', () => added().length === 0);
    expect(changed()).toEqual([]);
  },
);

it('repairs a damaged folder of images by putting an archive in its place', async () => {
  const files = ['Unit 7/Chapter 1/1.png', ['Unit 7/Chapter 2/1.png', PAGE.subarray(0, 100)]];
  const { app, sync, library } = await start(files, { chapters: [1, 2] });
  const { id } = await sync();
  expect((await app.ok('POST', `/manga/${id}/verify`, { repair: true })).damaged).toEqual([2]);
  await app.waitForStatus(id);
  expect(readdirSync(join(library, 'Unit 7')).sort()).toEqual(['Chapter 1', 'Unit 7 Ch. 0002.cbz']);
});
