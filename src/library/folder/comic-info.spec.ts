import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { readComicInfo, writeComicInfo } from './comic-info.js';

const bare = { number: 0, title: null, url: 'https://comics.example/0', groups: [], language: null, releasedAt: null };
const write = (chapter, details = null) => writeComicInfo('Crow', { details } as any, { ...bare, ...chapter }, 3);
const elementsOf = (xml) => [...xml.matchAll(/^ {2}<(\w+)>(.*)</gm)].map(([, name, text]) => [name, text]);

it("writes what is known in the schema's order", () => {
  const details = {
    description: 'Far',
    authors: ['A', 'B'],
    artists: ['C'],
    genres: ['Action'],
    readsRightToLeft: true,
  };
  const chapter = {
    number: 12.5,
    title: 'Salt & <Rain>',
    url: 'https://comics.example/a b,c',
    groups: ['G'],
    language: 'es-la',
    releasedAt: '2026-01-31T23:59:00.000Z',
  };
  expect(elementsOf(write(chapter, details))).toEqual([
    ['Title', 'Salt &amp; &lt;Rain&gt;'],
    ['Series', 'Crow'],
    ['Number', '12.5'],
    ['Summary', 'Far'],
    ['Year', '2026'],
    ['Month', '1'],
    ['Day', '31'],
    ['Writer', 'A, B'],
    ['Penciller', 'C'],
    ['Genre', 'Action'],
    ['Web', 'https://comics.example/a%20b%2Cc'],
    ['PageCount', '3'],
    ['LanguageISO', 'es-419'],
    ['Manga', 'YesAndRightToLeft'],
    ['ScanInformation', 'G'],
  ]);
});

it('leaves out what is unknown, but not the number 0', () => {
  expect(elementsOf(write({})).map(([name]) => name)).toEqual(['Series', 'Number', 'Web', 'PageCount']);
});

it('keeps any title as text, less the characters that XML cannot hold', () => {
  const forbidden = /[\0\v\ud800\uffff]/gu;
  const unit = fc.constantFrom(...'a<>&"😀\0\v\ud800\uffff', ']]>', '&amp;', '</Title><Number>9</Number>', '<!--');
  const property = fc.property(fc.string({ unit }), (title) => {
    const fields = readComicInfo(write({ title }));
    expect([fields.get('title') ?? '', fields.get('number')]).toEqual([title.replace(forbidden, ''), '0']);
  });
  fc.assert(property, { seed: 20260215, numRuns: 500 });
});

it("reads other tools' files, and only their top level", () => {
  const xml = '<ComicInfo xmlns:x="y"><series><![CDATA[A & B]]></series><Pages><Number>9</Number></Pages><Title>Cut';
  expect(Object.fromEntries(readComicInfo(xml))).toEqual({ series: 'A & B', pages: expect.any(String), title: 'Cut' });
});
