import { gzipSync } from 'node:zlib';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import protobuf from 'protobufjs/minimal.js';
import { type CollectionEntry, readCollection, UnreadableCollectionError } from './read-collection.js';

const SEEDED = { seed: 20261229, numRuns: 300 };
const ADDRESS = 'https://comics.example/manga/a';
const PIECES = [...',;\t|"\'\n\r #-=[]()<>&\0\u200b\ufeffé漫', 'Crow', 'title', 'url', 'tags', 'sep=', ADDRESS];

function field(id: number, ...contents: (string | Buffer)[]): Buffer {
  const bytes = Buffer.concat(contents.map((content) => Buffer.from(content)));
  const writer = protobuf.Writer.create().uint32(id * 8 + 2);
  return Buffer.from(writer.bytes(bytes).finish());
}

const KINDS: [kind: string, write: (titles: string[]) => Buffer][] = [
  ['a list', (titles) => Buffer.from(titles.join('\r\n'))],
  ['a table', (titles) => Buffer.from(`title,tags\n${titles.map((title) => `"${title}",Weekly\n`).join('')}`)],
  [
    'an export',
    (titles) => {
      const items = titles.map((title) => `<manga><manga_title><![CDATA[${title}]]></manga_title></manga>`);
      return Buffer.from(`<?xml version="1.0"?><myanimelist>${items.join('')}</myanimelist>`);
    },
  ],
  [
    'a backup',
    (titles) => gzipSync(Buffer.concat(titles.map((title) => field(1, field(2, '/manga/a'), field(3, title))))),
  ],
];

const title = fc
  .array(fc.constantFrom('Salt', '&', 'Crow', 'Café', "Owl's", '漫画'), { minLength: 1, maxLength: 4 })
  .map((words) => words.join(' '));
const titles = fc.array(title, { minLength: 1, maxLength: 5 });
const text = fc.string({ unit: fc.constantFrom(...PIECES), maxLength: 20, size: 'max' });

async function expectEntriesOrRefusal(file: Buffer): Promise<void> {
  let entries: CollectionEntry[];
  try {
    entries = await readCollection(file);
  } catch (error) {
    if (error instanceof UnreadableCollectionError) return;
    throw error;
  }
  expect(entries).not.toEqual([]);
  for (const entry of entries) {
    expect(entry.title || entry.url).toBeTruthy();
    expect(entry.title).toMatch(/^\P{Cc}{0,500}$/u);
    if (entry.url) expect(new URL(entry.url).protocol).toMatch(/^https?:$/);
  }
}

it.each(KINDS)('reads every title of %s, in order', async (_kind, write) => {
  const property = fc.asyncProperty(titles, async (written) => {
    expect((await readCollection(write(written))).map((entry) => entry.title)).toEqual(written);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 50 });
});

it.each(KINDS)('gives usable entries or a refusal for %s with odd titles, or with damage', async (_kind, write) => {
  const damaged = fc.tuple(titles.map(write), fc.nat(), fc.nat(40), fc.uint8Array()).map(([file, at, lost, noise]) => {
    const start = at % file.length;
    return Buffer.concat([file.subarray(0, start), noise, file.subarray(start + lost)]);
  });
  const odd = fc.array(text, { maxLength: 4 }).map(write);
  await fc.assert(fc.asyncProperty(fc.oneof(odd, damaged), expectEntriesOrRefusal), SEEDED);
});

it('gives usable entries or a refusal for a backup with any fields', async () => {
  const bytes = fc.uint8Array().map((array) => Buffer.from(array));
  const anyField = fc.tuple(fc.constantFrom(1, 2, 3, 17, 100, 101, 108), bytes).map(([id, value]) => field(id, value));
  const file = fc.tuple(fc.array(anyField), fc.array(anyField, { maxLength: 2 }));
  const property = fc.asyncProperty(file, ([ofSeries, others]) =>
    expectEntriesOrRefusal(Buffer.concat([field(1, ...ofSeries), ...others])),
  );
  await fc.assert(property, SEEDED);
});
