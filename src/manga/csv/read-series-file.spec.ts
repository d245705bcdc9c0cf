import { describe, expect, it } from '@jest/globals';
import { readSeriesFile, UnreadableFileError } from './read-series-file.js';

const A = 'https://comics.example/manga/a';
const B = 'https://comics.example/manga/b';

const read = async (file: string | Buffer) => (await readSeriesFile(Buffer.from(file))).rows;
const notesOf = async (file: string) => (await readSeriesFile(Buffer.from(file))).notes;

async function readCell(heading: string, cell: string) {
  const [row] = await read(`url;${heading}\n${A};"${cell.replaceAll('"', '""')}"`);
  return row;
}

describe('a table', () => {
  const clean = `manga_url,series_title\n${A},Café\n${B},Crow\n`;
  const utf16 = Buffer.from(`\ufeff${clean}`, 'utf16le');

  it.each([
    { name: 'commas', file: clean },
    { name: 'semicolons', file: clean.replaceAll(',', ';') },
    { name: 'tabs', file: clean.replaceAll(',', '\t') },
    { name: 'a declared delimiter', file: `sep=~\n${clean.replaceAll(',', '~')}`, lines: [3, 4] },
    { name: 'a byte-order mark', file: `\ufeff${clean}` },
    { name: 'UTF-16', file: utf16 },
    { name: 'big-endian UTF-16', file: Buffer.from(utf16).swap16() },
    { name: 'Windows-1252', file: Buffer.from(clean, 'latin1') },
    { name: 'mixed line ends', file: `url,title\r${A},Café\r\n${B},Crow` },
    { name: 'padding around cells', file: `url , title\n ${A} , "Café" \n${B}\u200b,Crow,,` },
    { name: 'empty rows', file: `\nurl,title\n,\n${A},Café\n \n${B},Crow\n,,`, lines: [4, 6] },
    { name: 'a title with another delimiter', file: `Mine, all\n${clean.replaceAll(',', ';')}`, lines: [3, 4] },
    { name: 'a title that is also a heading', file: `Links\n${clean}`, lines: [3, 4] },
    { name: 'a Markdown fence', file: `\`\`\`csv\n${clean}\`\`\``, lines: [3, 4] },
    { name: 'a repeated header', file: `url,title\n${A},Café\nurl,title\n${B},Crow`, lines: [2, 4] },
    { name: 'a row commented out', file: `url,title\n${A},Café\n#${A},Old\n${B},Crow`, lines: [2, 4] },
    { name: 'other headings and order', file: `Series Name,Manga-URL\nCafé,${A}\nCrow,${B}` },
    { name: 'columns of its own', file: `,url,title,Notes,#Priority\n0,${A},Café,x,1\n1,${B},Crow` },
    { name: 'a vague heading beside a clear one', file: `name,url,title\nx,${A},Café\ny,${B},Crow` },
    { name: 'line ends in a cell', file: `url,notes,title\r\n${A},"1\r\n2\n3",Café\r\n${B},,Crow`, lines: [2, 5] },
  ])('reads the same with $name', async ({ file, lines = [2, 3] }) => {
    expect(await read(file)).toEqual([
      { line: lines[0], input: { manga_url: A, series_title: 'Café' } },
      { line: lines[1], input: { manga_url: B, series_title: 'Crow' } },
    ]);
  });

  it.each(['"Salt" and Crow', 'The 7" Crow', "'Til Dawn", '#1 Crow'])('keeps the typed title %s', async (title) => {
    expect(await read(`title,url\n${title},${A}`)).toEqual([{ line: 2, input: { manga_url: A, series_title: title } }]);
  });

  it('reports a bad row and goes on', async () => {
    expect(await read(`url,title\n${A},Salt, Crow\nTotal,2\n${B},`)).toEqual([
      { line: 2, title: 'Salt', problem: expect.stringContaining('3 cells, but the header has 2') },
      { line: 3, title: '2', problem: 'manga_url "Total" is not a URL.' },
      { line: 4, input: { manga_url: B } },
    ]);
  });

  it.each([
    [`${A}/ (hiatus)`, 'holds more than a URL'],
    [`${A} ${B}`, 'holds more than one URL'],
    [`${A};${B}`, 'holds more than one URL'],
    [`${A}/${B}`, 'holds more than one URL'],
    ['a.example/x|b.example/x', 'holds more than one URL'],
    ['Dr.Stone', 'is not a URL'],
    ['12.5', 'is not a URL'],
    ['Crow', 'is not a URL'],
    ['3:16', 'is not a URL'],
  ])('does not take %j for a URL', async (cell, cause) => {
    expect(await read(`title,url\nCrow,${cell}`)).toEqual([
      { line: 2, title: 'Crow', problem: expect.stringContaining(`manga_url "${cell}" ${cause}`) },
    ]);
  });

  it.each([`${A}?from=${B}`, `https://archive.example/web/20200101/${A}`, 'www.comics.example', '10.0.0.2:81/a'])(
    'takes %j for one URL',
    async (url) => {
      expect(await read(`url\n${url}`)).toEqual([{ line: 2, input: { manga_url: url } }]);
    },
  );

  it('ignores an ID column that counts the rows, and says so once', async () => {
    const file = `ID,url\n1,${A}\n2,${B}`;
    expect(await read(file)).toEqual([A, B].map((url, index) => ({ line: index + 2, input: { manga_url: url } })));
    expect(await notesOf(file)).toEqual([expect.stringMatching(/"1" in the column "ID" .* ignored/)]);
  });

  it('tells of a URL above its header', async () => {
    expect(await notesOf(`Mine\nsee ${B}\nurl,title\n${A},Crow`)).toEqual([
      expect.stringMatching(/^Line 2, "see https/),
    ]);
  });

  it('has no rows under a lone header', async () => {
    expect(await read('url,title\n')).toEqual([]);
  });
});

describe('a cell', () => {
  it.each<[string, string, unknown]>([
    ['blocked', 'Yes', true],
    ['blocked', 'FALSE', false],
    ['blocked', '1', true],
    ['blocked', 'FALSCH', false],
    ['blocked', 'maybe', 'maybe'],
    ['priority', '−5', -5],
    ['priority', '0x10', '0x10'],
    ['check_interval_minutes', '1,440', 1440],
    ['check_interval_minutes', '10\u00a0080', 10080],
    ['check_interval_minutes', '1.440,00', 1440],
    ['start_chapter', '10,5', 10.5],
    ['start_chapter', '0', 0],
    ['preferred_groups', 'Owl, Ink', ['Owl', 'Ink']],
    ['preferred_groups', 'Ink, Inc. | Owl', ['Ink, Inc.', 'Owl']],
    ['preferred_groups', '[Anon] Scans', ['[Anon] Scans']],
    ['excluded_groups', '["a|b"]', ['a|b']],
    ['ignored_chapters', '7, 10 – 12; 13.5', [7, '10-12', 13.5]],
    ['ignored_chapters', '7,10-12', [7, '10-12']],
    ['ignored_chapters', '[7, "10-12"]', [7, '10-12']],
    ['fallback_urls', `${A},${B}`, [A, B]],
    ['fallback_urls', `${A}?tags=1,2; ${B}`, [`${A}?tags=1,2`, B]],
    ['chapter_overrides', `{"${A}": 1.5, "${B}": null}`, { [A]: 1.5, [B]: null }],
  ])('of %s reads %j as %j', async (field, cell, value) => {
    expect(await readCell(field, cell)).toEqual({ line: 2, input: { manga_url: A, [field]: value } });
  });

  it.each([
    ['start_chapter', '1,044', 'Write 1044 or 1.0440'],
    ['check_interval_minutes', '360.000', 'Write 360000 or 360'],
    ['ignored_chapters', '10,5', 'two ways'],
    ['preferred_groups', "['Owl']", 'no JSON list'],
    ['fallback_urls', `${A} hiatus`, '"hiatus" is not a URL'],
    ['fallback_urls', `["${A} ${B}"]`, 'more than one URL'],
    ['manga_id', '1', 'put # before its heading'],
    ['chapter_overrides', `${A}=1`, 'no JSON object'],
  ])('of %s refuses %j', async (field, cell, cause) => {
    expect(await readCell(field, cell)).toEqual({ line: 2, problem: expect.stringMatching(`^${field} .*${cause}`) });
  });
});

describe('a list of URLs', () => {
  it.each([
    { name: 'one a line', file: `${A}\r\n\r\n ${B} `, urls: { 1: A, 3: B } },
    { name: 'a title and comments', file: `Favourites\n${A}\n# later\n${B}`, urls: { 2: A, 4: B } },
    { name: 'bullets', file: `- ${A}\n•\t${B}\n3. <${A}>`, urls: { 1: A, 2: B, 3: A } },
    { name: 'no scheme', file: 'comics.example/a', urls: { 1: 'comics.example/a' } },
    { name: 'a comma in a URL', file: `${A},b\n${B}`, urls: { 1: `${A},b`, 2: B } },
    { name: 'empty columns beside it', file: `;${A};;\n;;;\n;${B};;`, urls: { 1: A, 3: B } },
  ])('reads $name', async ({ file, urls }) => {
    const rows = Object.entries(urls).map(([line, url]) => ({ line: Number(line), input: { manga_url: url } }));
    expect(await read(file)).toEqual(rows);
  });

  it.each([
    'https//comics.example/a',
    'https:/comics.example/a',
    'comics,example/a',
    `Crow: ${B}`,
    `[Crow](${B})`,
    '- Crow',
    'Dr.Stone',
  ])('reports the line %j above the first URL', async (text) => {
    expect(await read(`${text}\n${A}`)).toEqual([
      { line: 1, problem: expect.stringContaining('is not a URL') },
      { line: 2, input: { manga_url: A } },
    ]);
  });

  it('says what it took for a heading', async () => {
    expect(await notesOf(`Salt\nCrow\n${A}`)).toEqual([
      'Line 1, "Salt", and 1 more are no URLs, and were taken for a heading.',
    ]);
  });

  it.each(['later', `${B} Crow`, `${A},${B}`])('reports the line %j', async (text) => {
    expect((await read(`${A}\n${text}`))[1]).toEqual({ line: 2, problem: expect.any(String) });
  });
});

describe('an unreadable file', () => {
  const mixedEncodings = Buffer.concat([Buffer.from(`\ufeffurl,title\n${A},Café\n`), Buffer.from('é', 'latin1')]);

  it.each([
    { name: 'nothing', file: '\n', message: /^Line 1: .*empty/ },
    { name: 'no URL column', file: '\ntitle,priority\nCrow,1', message: /^Line 2: there is no URL column/ },
    { name: 'no header', file: `${A},Crow\n${B},`, message: /^Line 1: there is no URL column/ },
    { name: 'a workbook', file: 'PK\x03\x04…', message: /^Line 1: .*xlsx/ },
    { name: 'binary data', file: 'url\n\0\x01', message: /^Line 2: .*binary/ },
    { name: 'mixed encodings', file: mixedEncodings, message: /^Line 3: .*another encoding/ },
    { name: 'an unclosed quote', file: `url,title\n${A},"Café\n${B},Crow`, message: /^Line 2: a quote/ },
    { name: 'a quote closed by a later row', file: `url,title\n${A},"Café\n${B},"Crow"`, message: /^Line 2: a quote/ },
    { name: 'a setting twice', file: 'url,title,Series Title', message: /columns 2 and 3 both mean series_title/ },
    { name: 'a misspelt heading', file: 'url,priorty', message: /"priorty" .* looks like priority/ },
    { name: 'swapped letters', file: 'url,titel', message: /looks like series_title/ },
    { name: 'another unit', file: 'url,Interval (hours)', message: /looks like check_interval_minutes/ },
    { name: 'too many cells', file: `url\n${','.repeat(20_000)}`, message: /^Line 2: .*16,384 cells/ },
    { name: 'a huge cell', file: `url\n${'a'.repeat(2 ** 21)}`, message: /^Line 2: .*1 MB/ },
    { name: 'too many rows', file: `url\n${`${A}\n`.repeat(100_001)}`, message: /^Line 100002: .*100,000 rows/ },
  ])('with $name is refused with the line and cause', async ({ file, message }) => {
    const error = await read(file).catch((thrown: unknown) => thrown);
    expect(error).toBeInstanceOf(UnreadableFileError);
    expect(error).toHaveProperty('message', expect.stringMatching(message));
  });
});

it('lets other work run while it reads 100,000 rows', async () => {
  let turns = 0;
  let next = setImmediate(function count() {
    turns++;
    next = setImmediate(count);
  });
  const rows = await read(`url\n${`${A}\n`.repeat(100_000)}`);
  clearImmediate(next);
  expect(rows).toHaveLength(100_000);
  expect(turns).toBeGreaterThan(50);
});
