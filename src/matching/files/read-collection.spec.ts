import { gzipSync } from 'node:zlib';
import { describe, expect, it } from '@jest/globals';
import protobuf from 'protobufjs/minimal.js';
import { groupNames, tags } from '../../manga/dto/series-fields.js';
import { COLLECTION_BYTES, MAX_ENTRIES, readCollection, UnreadableCollectionError } from './read-collection.js';

const MB = 1024 * 1024;
const A = 'https://comics.example/manga/a';
const ID = '0b6f1c52-7a3e-4d19-9c44-5e2a8d7f6b10';

const read = (file: string | Buffer) => readCollection(Buffer.from(file));

async function expectRefusal(file: string | Buffer, cause: RegExp): Promise<void> {
  const error = await read(file).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(UnreadableCollectionError);
  expect(error).toHaveProperty('message', expect.stringMatching(cause));
}

describe('a backup', () => {
  type Field = [id: number, value: bigint | string | Buffer];

  function message(...fields: Field[]): Buffer {
    const writer = protobuf.Writer.create();
    for (const [id, value] of fields) {
      if (typeof value === 'bigint') writer.uint32(id * 8).int64(value.toString());
      else writer.uint32(id * 8 + 2).bytes(Buffer.from(value));
    }
    return Buffer.from(writer.finish());
  }
  const series = (source: bigint, url: string, title: string, ...more: Field[]): Buffer =>
    message([1, message([1, source], [2, url], [3, title], ...more)]);
  const source = (id: bigint, name: string): Buffer => message([101, message([1, name], [2, id])]);

  // As floating-point numbers, these two are equal.
  const [DEX, SITE] = [2n ** 62n + 1n, 2n ** 62n + 2n];
  const backup = Buffer.concat([
    series(DEX, `/manga/${ID}`, 'Café', [17, 0n], [17, 2n], [108, 'Rushed'], [108, 'Owl']),
    series(DEX, '/manga/other', 'Only Browsed', [100, 0n]),
    series(SITE, `/manga/${ID}`, 'Crow', [100, 1n], [17, Buffer.from([2, 9])], [800, 'of a fork']),
    series(SITE, A, 'Whole'),
    series(0n, 'Folder', 'On the Phone'),
    message([2, message([1, 'Weekly'])], [2, message([1, 'Paused'], [2, 2n])]),
    // Tachiyomi once numbered fields from 0, which the format does not allow.
    message([100, message([0, 'Old name'], [1, DEX])]),
    source(DEX, 'MangaDex'),
    source(SITE, 'Example Scans'),
  ]);

  it.each([
    { name: 'gzipped', file: gzipSync(backup) },
    { name: 'unpacked', file: backup },
  ])('gives its library, $name', async ({ file }) => {
    const path = `/manga/${ID}`;
    expect(await read(file)).toStrictEqual([
      {
        title: 'Café',
        path,
        sourceName: 'MangaDex',
        mangadexId: ID,
        excludedGroups: ['Rushed', 'Owl'],
        tags: ['Weekly', 'Paused'],
      },
      { title: 'Crow', path, sourceName: 'Example Scans', tags: ['Paused'] },
      { title: 'Whole', url: A, sourceName: 'Example Scans' },
      { title: 'On the Phone' },
    ]);
  });

  it("keeps to the API's limits", async () => {
    const many = Array.from({ length: 120 }, (_, index) => ({
      order: BigInt(index),
      name: `${index}\n${'x'.repeat(300)}`,
    }));
    const fields = many.flatMap(({ order, name }): Field[] => [
      [17, order],
      [108, name],
    ]);
    const categories = many.map(({ order, name }) => message([2, message([1, name], [2, order])]));
    const [entry] = await read(
      gzipSync(Buffer.concat([series(SITE, '/a', 'é'.repeat(600), ...fields), ...categories])),
    );
    expect([entry?.title.length, entry?.tags?.length, entry?.excludedGroups?.length]).toEqual([500, 50, 100]);
    expect([tags.accepts(entry?.tags), groupNames.accepts(entry?.excludedGroups)]).toEqual([true, true]);
  });

  it('may have 5,000 series with their chapters, and lets other work run', async () => {
    const chapter = message([16, message([1, `/chapter/${ID}`], [2, 'Chapter 1: The Salt Road'], [3, 'Owl'])]);
    const chapters = Buffer.concat(Array<Buffer>(200).fill(chapter));
    const all = Array.from({ length: 5000 }, (_, index) =>
      message([1, Buffer.concat([message([1, SITE], [2, `/${index}`], [3, `Series ${index}`]), chapters])]),
    );
    const file = gzipSync(Buffer.concat(all), { level: 1 });
    let turns = 0;
    let next = setImmediate(function count() {
      turns++;
      next = setImmediate(count);
    });
    const entries = await read(file).finally(() => clearImmediate(next));
    expect(entries).toEqual(all.map((_, index) => ({ title: `Series ${index}`, path: `/${index}` })));
    expect(turns).toBeGreaterThan(200);
  });

  const repeated = (part: Buffer, times: number): Buffer => Buffer.concat(Array<Buffer>(times).fill(part));
  const padded = (bytes: number): Buffer => gzipSync(series(SITE, '/a', 'A', [16, Buffer.alloc(bytes)]));

  it.each([
    { name: 'half a download', file: () => gzipSync(backup).subarray(0, 150), cause: /cut off/ },
    {
      name: 'a wrong checksum',
      file: () => Buffer.concat([gzipSync(backup).subarray(0, -8), Buffer.alloc(8)]),
      cause: /damaged/,
    },
    { name: 'half its contents', file: () => gzipSync(backup.subarray(0, -3)), cause: /cut off/ },
    { name: 'other data', file: () => gzipSync(Buffer.from([7, 7, 7])), cause: /is not one of Mihon/ },
    { name: 'only history', file: () => series(SITE, '/a', 'A', [100, 0n]), cause: /no series in its library/ },
    { name: 'too many series', file: () => repeated(series(SITE, '/a', 'A'), MAX_ENTRIES + 1), cause: /20,000 series/ },
    { name: 'a huge series', file: () => padded(17 * MB), cause: /16 MB/ },
    { name: 'too much inside', file: () => repeated(padded(MB / 8), 4100), cause: /512 MB/ },
  ])('with $name is refused with the cause', ({ file, cause }) => expectRefusal(file(), cause));
});

describe('a MyAnimeList export', () => {
  const wrap = (items: string): string =>
    `<?xml version="1.0" encoding="UTF-8" ?>\n<!-- note -->\n<myanimelist><myinfo><user_id>1</user_id></myinfo>${items}</myanimelist>\n`;
  const xml = wrap(`
    <manga><manga_mangadb_id>12</manga_mangadb_id><manga_title><![CDATA[Café & <Crow>]]></manga_title><my_status>Reading</my_status></manga>
    <manga><manga_mangadb_id>0</manga_mangadb_id><manga_title>Salt &amp; Tin</manga_title><manga_mangadex_id>${ID}</manga_mangadex_id><my_tags/></manga>
    <manga><manga_mangadb_id>13</manga_mangadb_id><manga_mangadex_id>4711</manga_mangadex_id></manga>`);

  it.each([
    { name: 'plain', file: xml },
    { name: 'gzipped', file: gzipSync(xml) },
    { name: 'in UTF-16', file: Buffer.from(`\ufeff${xml}`, 'utf16le') },
  ])('is read $name', async ({ file }) => {
    expect(await read(file)).toStrictEqual([
      { title: 'Café & <Crow>', malId: '12', tags: ['Reading'] },
      { title: 'Salt & Tin', mangadexId: ID },
      { title: 'MyAnimeList 13', malId: '13' },
    ]);
  });

  it.each([
    { name: 'its end missing', file: xml.slice(0, -30), cause: /cut off/ },
    { name: 'a tag left open', file: xml.replace('</manga>', ''), cause: /not closed/ },
    { name: 'anime', file: wrap('<anime><series_title>Crow</series_title></anime>'), cause: /lists anime/ },
    { name: 'no titles', file: wrap('<manga><manga_mangadb_id>1</manga_mangadb_id></manga>'), cause: /no titles/ },
  ])('with $name is refused with the cause', ({ file, cause }) => expectRefusal(file, cause));
});

describe('titles', () => {
  const TITLES = ['Salt, Crow, and Café', '10,000 Gulls', '#1 Tram'];
  const lines = (write: (title: string, number: number) => string): string =>
    TITLES.map((title, index) => `${write(title, index + 1)}\n`).join('');
  const list = lines((title) => title);

  it.each([
    { name: 'one a line', file: list },
    { name: 'empty lines and Windows line ends', file: `\n\n${list.replaceAll('\n', ' \r\n\r\n')}` },
    { name: 'Windows-1252', file: Buffer.from(list, 'latin1') },
    { name: 'UTF-16', file: Buffer.from(`\ufeff${list}`, 'utf16le') },
    { name: 'gzip', file: gzipSync(list) },
    { name: 'bullets under headings', file: `# Mine\nReading:\n${lines((title) => `- ${title}`)}---` },
    { name: 'checkboxes', file: lines((title) => `* [x] ${title}`) },
    { name: 'numbers', file: lines((title, number) => `${number}. ${title}`) },
    { name: "a terminal's colours", file: `\n${lines((title) => `\x1b[01;34m${title}\x1b[0m`)}` },
    { name: 'a sum below a table', file: `Title;Chapters\n${lines((title) => `${title};5`)}Total;15` },
    { name: 'a heading row', file: `Title\n${list}` },
    { name: 'one padded column', file: `Name,,\n${lines((title) => `"${title}",,`)}` },
    { name: 'a table', file: `My shelf\nNo;Name;Start date\n${lines((title, number) => `${number};${title};May`)}` },
    { name: 'a Markdown table', file: `| Title | Score |\n| --- | ---: |\n${lines((title) => `| ${title} | 5 |`)}` },
  ])('are read the same with $name', async ({ file }) => {
    expect(await read(file)).toStrictEqual(TITLES.map((title) => ({ title })));
  });

  it.each([
    'Dr.Stone',
    '12.5',
    'Salt/Zero',
    '[Salt] Crow',
    '<Salt>',
    '"Salt" and "Crow"',
    'Love, Manga',
    '-Salt-',
    '3.5 Crows',
  ])('may be %s', async (title) => {
    expect(await read(`${title}\nTin`)).toStrictEqual([{ title }, { title: 'Tin' }]);
  });

  it.each([
    [A, ''],
    ['• comics.example/manga/a', ''],
    [`Salt, Crow - ${A}`, 'Salt, Crow'],
    [`Crow (${A})`, 'Crow'],
    [`- [Crow](${A})`, 'Crow'],
    [`${A} (hiatus)`, ''],
  ])('may come with a URL, as in %s', async (line, title) => {
    expect(await read(line)).toStrictEqual([{ title, url: A }]);
  });

  it('may look like a heading, further down a list', async () => {
    expect((await read(`${list}Link`)).at(-1)).toEqual({ title: 'Link' });
  });

  it("come with a table's other columns", async () => {
    const file = `id,title,url,manga_id,MAL ID,Categories,excluded_groups\n1,'=Crow,${A},${ID},12,"Weekly, Old",Owl|Ink\n${ID},Tin,n/a`;
    expect(await read(file)).toStrictEqual([
      { title: '=Crow', url: A, mangaId: ID, malId: '12', tags: ['Weekly', 'Old'], excludedGroups: ['Owl', 'Ink'] },
      { title: 'Tin' },
    ]);
  });
});

it.each([
  { name: 'nothing', file: () => '\n', cause: /names no series/ },
  { name: 'a lone header', file: () => 'name,status,score\n', cause: /names no series/ },
  { name: 'a workbook', file: () => 'PK\x03\x04…', cause: /xlsx/ },
  { name: 'a picture', file: () => Buffer.from('89504e470d0a1a0a0000000d', 'hex'), cause: /unknown kind/ },
  { name: 'JSON', file: () => '{\n  "version": 2\n}', cause: /is JSON/ },
  { name: 'a web page', file: () => '<!DOCTYPE html><html><body>Crow</body></html>', cause: /web page/ },
  { name: 'a table with no header', file: () => 'Salt,5\nCrow,3\nTin,4', cause: /^Line 1: .*no title column/ },
  { name: 'a row that is too long', file: () => 'title,score\nSalt, Crow,5', cause: /^Line 2: .*3 cells/ },
  { name: 'too many titles', file: () => 'Crow\n'.repeat(MAX_ENTRIES + 1), cause: /20,000 series/ },
  { name: 'too much text', file: () => gzipSync(Buffer.alloc(21 * MB, 'a')), cause: /20 MB/ },
  { name: 'too large a file', file: () => Buffer.alloc(COLLECTION_BYTES.max + 1), cause: /100 MB/ },
])('refuses $name with the cause', ({ file, cause }) => expectRefusal(file(), cause));
