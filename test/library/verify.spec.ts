import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, jest } from '@jest/globals';
import { BookIndex } from '../../src/library/folder/book-index.js';
import { Verifier } from '../../src/library/folder/verifier.js';
import { Spool } from '../../src/sources/spool.js';
import { startWithSite } from '../support/app.js';
import { png, readZip, samePages, writeZip } from '../support/files.js';
import { API_KEY, until } from '../support/world.js';

async function start(chapters = [1, 2]) {
  const { site, app } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters, pages: 4 });
  const { id } = await app.sync({ manga_url: series.url });
  const fileOf = (number) => join(app.env.LIBRARY_PATH, 'Crow', `Crow Ch. 000${number}.cbz`);
  return {
    app,
    id,
    series,
    fileOf,
    verify: (body = {}) => app.ok('POST', `/manga/${id}/verify`, body),
    statuses: async () => (await app.chapters(id)).map(({ status }) => status),
    change: (number, edit) => writeFileSync(fileOf(number), edit(readFileSync(fileOf(number)))),
  };
}

const repacked = (edit) => (zip) => writeZip(edit([...readZip(zip)]));
const withPages = (pageOf) =>
  repacked((entries) => entries.map(([name, data]) => [name, pageOf(Number.parseInt(name)) ?? data]));

describe('verify', () => {
  it.each([
    ['a lost page', repacked((entries) => entries.slice(0, -1)), /3 of its 4 pages/],
    ['blanks', withPages((page) => (page ? png('dot', 1) : null)), /4 of its 4 pages are blanks/],
    ['one blank inside', withPages((page) => (page === 2 ? png('dot', 1) : null)), /1 of its 4 pages is a blank/],
    [
      'a loading picture',
      withPages((page) => (page > 1 ? png('loading') : null)),
      /3 of its 4 pages are one and the same/,
    ],
    ['a ruined start', (zip) => zip.fill(0, 0, 20), /cannot be read/],
    [
      "a ruined page's name",
      (zip) => zip.fill('x', zip.indexOf('0002.png'), zip.indexOf('0002.png') + 4),
      /header of 0002.png/,
    ],
    ['a ruined ComicInfo.xml', (zip) => zip.fill('x', 100, 110), /ComicInfo.xml fails its checksum/],
  ])('finds %s, without writing to the spool', async (_, edit, problem) => {
    const { app, change, verify } = await start();
    change(2, edit);
    const collect = jest.spyOn(app.get(Spool), 'collect');
    expect(await verify()).toMatchObject({
      checked: 2,
      damaged: [2],
      files: [{ problem: expect.stringMatching(problem) }],
    });
    expect(collect).not.toHaveBeenCalled();
  });

  it.each([
    ['a credit page at both ends', withPages((page) => ([1, 4].includes(page) ? png('credit') : null))],
    ['a spacer at the end', withPages((page) => (page === 4 ? png('dot', 1) : null))],
    [
      'clutter',
      repacked((entries) => [...entries, ['__MACOSX/._0001.png', Buffer.from('x')], ['notes.txt', Buffer.from('x')]]),
    ],
    ['pages whose names begin with a dot', () => writeZip([['.crow 1.png', png('1')]])],
    [
      'thumbnails',
      repacked((entries) => [...entries, ...['.thumb.png', '@eaDir/1.png'].map((name) => [name, Buffer.from('x')])]),
    ],
    ['padding after the archive', (zip) => Buffer.concat([zip, Buffer.alloc(512)])],
    ['a tar under the wrong ending', () => Buffer.concat([Buffer.alloc(257), Buffer.from('ustar'), Buffer.alloc(762)])],
    ['a RAR under the wrong ending', () => Buffer.from('Rar!\x1a\x07\x00')],
  ])('takes %s for no damage', async (_, edit) => {
    const { change, verify, statuses } = await start();
    change(2, edit);
    expect([(await verify()).files, await statuses()]).toEqual([[], ['present', 'present']]);
  });

  it('shows damaged and missing chapters as such until they are repaired, and names what it cannot repair', async () => {
    const { app, id, series, change, fileOf, verify, statuses } = await start([1, 2, 3, 4]);
    series.chapters.pop();
    await app.rescan(id);
    for (const number of [2, 4]) {
      change(
        number,
        repacked((entries) => entries.slice(0, -1)),
      );
    }
    rmSync(fileOf(3));

    const found = { damaged: [2, 4], missing: [3] };
    for (let time = 0; time < 2; time++) {
      expect(await verify()).toMatchObject({ ...found, repairing: [], unrepairable: [] });
    }
    expect(await statuses()).toEqual(['present', 'damaged', 'missing', 'damaged']);
    expect(await verify({ repair: true })).toMatchObject({ ...found, repairing: [2, 3], unrepairable: [4] });
    await app.waitForStatus(id);
    const { notices, backend_chapter_count } = await app.rescan(id);
    expect([await statuses(), backend_chapter_count]).toEqual([['present', 'present', 'present', 'damaged'], 4]);
    expect(notices.filter(({ kind }) => kind === 'damaged_file')).toMatchObject([
      { message: expect.stringContaining('0004') },
    ]);
    expect(samePages(app.books()[1].pages, series.pagesOf(2))).toBe(true);
  });

  it('stops when its caller leaves', async () => {
    const { app, id } = await start();
    const [index, caller] = [app.get(BookIndex), new AbortController()];
    const verifying = jest.spyOn(app.get(Verifier), 'verify');
    const list = index.list.bind(index);
    jest.spyOn(index, 'list').mockImplementation(async (...args) => {
      caller.abort();
      await until('the server to notice', () => (verifying.mock.calls[0][1] as AbortSignal).aborted);
      return list(...args);
    });
    const request = { method: 'POST', headers: { 'x-api-key': API_KEY }, signal: caller.signal };
    await expect(fetch(`${app.url}/manga/${id}/verify`, request)).rejects.toThrow(/abort/);
    await expect(verifying.mock.results[0].value).rejects.toThrow('The caller has left');
  });
});

it('does not show a file that a scan cannot open as present, and leaves it as it is', async () => {
  const { app, id, change, fileOf, statuses } = await start();
  change(2, (zip) => zip.subarray(0, 1000));
  await app.rescan(id);
  expect([await statuses(), readFileSync(fileOf(2)).length]).toEqual([['present', 'damaged'], 1000]);
});
