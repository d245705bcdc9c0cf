import { describe, expect, it } from '@jest/globals';
import { readChapterNumber, type ChapterClues } from './chapter-number.js';

type Row = [input: string, written: string | null];

function written(clues: ChapterClues): string | null {
  return readChapterNumber(clues)?.written ?? null;
}

function titles(name: string, rows: Row[], clues: ChapterClues = {}): void {
  describe(name, () => {
    it.each(rows)('%s → %s', (title, expected) => {
      expect(written({ ...clues, title })).toBe(expected);
    });
  });
}

titles('chapter words', [
  ['Chapter 007', '7'],
  ['Ch.0', '0'],
  ['CHAPTER-18', '18'],
  ['Chapter: 18', '18'],
  ['Chapter #18', '18'],
  ['Chapter No. 18', '18'],
  ['Chapter\n\t\t18', '18'],
  ['Chapter 2024', '2024'],
  ['S2E14', '14'],
  ['v02c014', '14'],
  ['Bab 31', '31'],
  ['Capítulo 31,5', '31.5'],
  ['Cap. 31', '31'],
  ['Tome 2 Chapitre 31', '31'],
  ['Band 2 Kapitel 31', '31'],
  ['Capitolo 31', '31'],
  ['BÖLÜM 31', '31'],
  ['2. Sezon 31. Bölüm', '31'],
  ['Sezon 2 Bölüm 31', '31'],
  ['31. Bölüm 40 Haramiler', '31'],
  ['Tập 2 Chương 31', '31'],
  ['เล่ม 2 ตอนที่ ๓๑', '31'],
  ['Том 2. Глава 31', '31'],
  ['2 том 31 глава', '31'],
  ['2 Том Глава 31', '31'],
  ['31-я глава', '31'],
  ['Tom 2 Rozdział 31', '31'],
  ['الفصل ٣١٫٥', '31.5'],
  ['فصل ۳۱', '31'],
  ['अध्याय ३१', '31'],
  ['第３１話', '31'],
  ['第2卷 第31话', '31'],
  ['第2章 第31話', '31'],
  ['시즌2 31화', '31'],
  ['2부 제31화', '31'],
  ['31st Chapter', '31'],
]);

titles('numerals', [
  ['第十话', '10'],
  ['第一百零五章', '105'],
  ['第二〇三話', '203'],
  ['第两千三百四十一回', '2341'],
  ['第十十话', null],
  ['もう一回', null],
  ['Chapter XIV: Rain', '14'],
  ['Chapter Twenty-Three', '23'],
  ['Chapter I Forgot', null],
  ['Chapter One Hundred', null],
  ['Chapter One-Shot', null],
  ['Chapter 8½', '8.5'],
  ['第8話②', '8'],
  ['Chapter 8²', '8'],
]);

titles('how the number is written', [
  ['Chapter 3.10', '3.10'],
  ['Chapter 10b', '10b'],
  ['Chapter 10 A New Day', '10'],
  ['Chapter 10v2', '10'],
  ['Chapter 14-2', '14.2'],
  ['Chapter 1,045', '1045'],
  ['Chapter 9, 300 Spears', '9'],
  ['Chapter 6.771203', '6'],
  ['Chapter 9 - 1984', '9'],
  ['Chapter 9—3 Wishes', '9'],
  ['Chapter 9-10th Floor', '9'],
  ['Chapter -1', null],
  ['Chapter 1.2.3', null],
  ['Chapter 1000001', null],
]);

titles('fractions and signs', [
  ['#½', '0.5'],
  ['Chapter ½', '0.5'],
  ['Chapter 8 ¾', '8.75'],
  ['Chapter 8 1/2', '8.5'],
  ['#1/2', '0.5'],
  ['Chapter 8⅓', null],
  ['#-1', null],
  ['Chapter−1', null],
  ['Issue minus 1', null],
  ['Chapter - 1', '1'],
]);

titles('letters that cling to the number', [
  ['#41XY', null],
  ['#41.NOW', null],
  ['#41.XY The Return', null],
  ['Issue 41DEATHS', null],
  ['041.xy', null],
  ['#41.DEATHS', null],
  ['#41 AU', null],
  ['041.BEY 2021', null],
  ['041.FR', '41'],
  ['Ch.41.Run!', '41'],
  ['Chapter 41fix', '41'],
  ['#41Final', '41'],
  ['Chapitre 1ère', '1'],
  ['Chapter 41x', null],
  ['Chapter 41END', '41'],
  ['Chapter 41NEW', '41'],
  ['Chapter 41.The Return', '41'],
  ['Chapter 41Return', '41'],
  ['Chapter 41.I am', '41'],
]);

titles('an extra of a chapter', [
  ['041.extra', null],
  ['Ch.41.omake: Rain', null],
  ['Chapter 41-extra', null],
  ['Ch,41,special', null],
  ['Chapter 41 Extra', null],
  ['Chapter 41 (Omake)', null],
  ['Annual v2c41', null],
  ['041 Special', null],
  ['041 Extra 2', null],
  ['041 Side Story', null],
  ['041 (2019) (Extra)', null],
  ['c041 (v05) [Extra]', null],
  ['Chapter 41 Side Story 2', '41'],
  ['Chapter 41.Epilogue', '41'],
  ['Chapter 41.5 Extra', '41.5'],
  ['Chapter 41 Extra Time', '41'],
  ['Chapter 41-Special Training', '41'],
  ['Chapter 0-Prologue', '0'],
]);

titles('Japanese counters', [
  ['第12羽 雨', '12'],
  ['第十二夜', '12'],
  ['第三歩 雨', '3'],
  ['1巻－第12球 雨', '12'],
  ['12皿目 カレー', '12'],
  ['１２時間目', '12'],
  ['三杯目', '3'],
  ['其の十二', '12'],
  ['その12', '12'],
  ['第12話 その2', '12'],
  ['TRIGGER．12　雨', '12'],
  ['第12ラウンド', '12'],
  ['第3の男', null],
  ['第2シーズン', null],
  ['第2版 第03巻', null],
  ['3年目', null],
  ['2人目', null],
  ['第7王子 05', '5'],
  ['第2部', null],
  ['第1位', null],
]);

titles('a number in brackets at the end', [
  ['The Long Rain (12)', '12'],
  ['The Long Rain [7]', '7'],
  ['長い雨【12】', '12'],
  ['長い雨（１２）', '12'],
  ['The Long Rain (7)', '7'],
  ['The Long Rain (2)', null],
  ['The Long Rain [2]', null],
  ['The Long Rain (2019)', null],
  ['Side Story (12)', null],
  ['Chapter 5 (12)', '5'],
]);

titles('several numbers', [
  ['Chapter 8: Back to Chapter 1', '8'],
  ['Ep. 80 - Chapter 2 Begins', '80'],
  ['Episode 2 Chapter 19', '19'],
  ['41. Episode 40', '40'],
  ['Unknown 100 Chapter 4', '4'],
  ['Chapter 8 Part 2', '8'],
  ['Chapter 20-25', null],
  ['Chapter 20 & 21', null],
  ['Chapters 20 - 25', null],
  ['第20~25话', null],
  ['Ch. 20 - Ch. 25', null],
]);

titles('no chapter word', [
  ['44', '44'],
  ['44 - Rain', '44'],
  ['44. Rain', '44'],
  ['44 The Rain', '44'],
  ['[44] Rain', '44'],
  ['#44', '44'],
  ['[Team 9] 044', '44'],
  ['Vol. 3 - 44', '44'],
  ['Mission 44: Top 3', '44'],
  ['Bullet 44', '44'],
  ['The 3rd Night', '3'],
  ['Volume 4', null],
  ['Season 2', null],
  ['Season 2 Finale', null],
  ['Part 2', null],
  ['第4巻', null],
  ['Christmas 2023', null],
  ['2023-04-09', null],
  ['04/09/2023', null],
  ['April 9', null],
  ['3 Weeks Off', null],
  ['4-Koma', null],
  ['5th Anniversary', null],
  ['Thanks for 300', null],
  ['Oneshot (2)', null],
  ['884213', null],
  ['Beach 2', null],
  ['Apartment No. 5', null],
  ['1,000 Cranes', null],
]);

titles('side stories', [
  ['Side Story 3', null],
  ['Side-Story #3', null],
  ['Extra 2', null],
  ['Extra Chapter 2', null],
  ['Epilogue 2', null],
  ['Side Story - Episode 3', null],
  ['Side Story 1 Chapter 2', null],
  ['Capítulo especial 2', null],
  ['외전 3화', null],
  ['番外 第3话', null],
  ['ตอนพิเศษ 3', null],
  ['Ngoại truyện 3', null],
  ['Экстра 3', null],
  ['Side Story 2 - Episode 3', null],
  ['200화 기념', null],
  ['100th Episode Special', null],
  ['100th Episode Special: Questions', null],
  ['100th Episode', '100'],
  ['5th Chapter Special Training', '5'],
  ['Episode 100 Special', '100'],
  ['Notice: no chapter 40 this week', null],
  ['Chapter 140 - Side Story 3', '140'],
  ['Side Story 3 (Chapter 140)', '140'],
  ['Bonus Chapter 14.5', '14.5'],
  ['140 - Extra 2', '140'],
]);

titles(
  'a number in the name of the series',
  [
    ['Platform 9', null],
    ['Platform 9 Notice', null],
    ['Platform 9 12', '12'],
    ['PLATFORM_9_012', '12'],
    ['Platform 9 Chapter 9', '9'],
    ['Platform 9 - 9', '9'],
    ['9', '9'],
    ['Platform 9 031: Act 2: Chapter 1', '31'],
    ['The Last Extra 5', '5'],
  ],
  { seriesNames: ['Platform 9', 'platform-9', 'The Last Extra'] },
);

titles(
  'a series named by a number',
  [
    ['Chapter 77', '77'],
    ['77화', '77'],
    ['77 - 5', '5'],
    ['77 Chapter 5', '5'],
    ['177', '177'],
    ['77.5', '77.5'],
    ['77', null],
  ],
  { seriesNames: ['77'] },
);

titles(
  'a title that is only a name',
  [
    ['40 Thieves', null],
    ['40', null],
    ['Round 2', null],
    ['Chapter 6', '6'],
  ],
  { titleIsName: true },
);

describe('URLs', () => {
  it.each<Row>([
    ['/manga/platform-9/chapter-7-1/', '7.1'],
    ['/platform-9-chapter-3-10/', '3.10'],
    ['/platform-9-chapter-7-5-english/', '7.5'],
    ['/platform-9/chapter-7-300-spears', '7'],
    ['/platform-9/chapter-7-3-days-later', '7'],
    ['/platform-9/chapter-7-771203', '7'],
    ['/platform-9/chapter-07.771203', '7'],
    ['/771203-platform-9-chapter-7', '7'],
    ['/platform-9/v02/c007/3.html', '7'],
    ['/platform-9/vol-2-chapter-7?page=3#4', '7'],
    ['/platform-9-7-bolum/', '7'],
    ['/platform-9/%E7%AC%AC7%E8%A9%B1', '7'],
    ['/platform-9/7/', '7'],
    ['/platform-9-7/', '7'],
    ['/platform-9/chapter/7', '7'],
    ['/manga/other/7', '7'],
    ['/read?chapter=7', '7'],
    ['/platform-9/%E0%A4-chapter-7', '7'],
    ['/platform-9/', null],
    ['/platform-9-notice/', null],
    ['/platform-9/771203', null],
    ['/chapter/712', null],
    ['/platform-9/chapter-771203', null],
    ['/?p=712', null],
    ['/2024/05/07/', null],
    ['/platform-9/side-story-3', null],
    ['/platform-9/side-story/chapter-3', null],
    ['/platform-9/season-2', null],
    ['/platform-9/chapter-20-21', null],
    ['/platform-9/chapter-101-110', null],
    ['/chapter/0a1b2c3d-c123-4c56-8c12-0123456789ab', null],
    ['/read/c12345ab', null],
    ['/read/x7c12q', null],
  ])('%s → %s', (path, expected) => {
    expect(written({ url: `https://ch5.example${path}`, seriesNames: ['Platform 9'] })).toBe(expected);
  });
});

describe('the order of the clues', () => {
  const url = 'https://comics.example/rain/chapter-3/';

  it.each<[ChapterClues, string | null]>([
    [{ field: '1', title: 'Chapter 2', url }, '1'],
    [{ field: '2021' }, '2021'],
    [{ field: '01,5' }, '1.5'],
    [{ field: 'Ch. 1' }, '1'],
    [{ field: '', title: 'Chapter 2', url }, '2'],
    [{ field: '-1', title: 'Chapter 2' }, '2'],
    [{ field: '1e5' }, null],
    [{ field: 'Extra 3', url }, null],
    [{ field: '10.100000381469727' }, '10.1'],
    [{ title: '3 - 19 Rain', url: 'https://comics.example/rain/vol3/19' }, '19'],
    [{ title: '3 - 1 Rain', url: 'https://comics.example/rain/vol3/1' }, '1'],
    [{ title: '03 - 19 Rain', url: 'https://comics.example/rain/vol3/19' }, '19'],
    [{ title: '3: 19 Days', url: 'https://comics.example/rain/vol3/19' }, '19'],
    [{ title: '12 - 3 Wishes', url: 'https://comics.example/rain/chapter-12-3-wishes' }, '12'],
    [{ title: '12 - 20 Questions', url: 'https://comics.example/rain/chapter-12-20-questions' }, '12'],
    [{ title: 'Vol. 3', url: 'https://comics.example/rain/volume-3/812' }, null],
    [{ title: 'Rain', url: 'https://comics.example/rain/volume-3/8812' }, null],
    [{ title: 'Rain', url: 'https://comics.example/api/v1/123' }, null],
    [{ title: 'その2', url }, '3'],
    [{ title: '3 - 19 Bells', url }, '3'],
    [{ title: '3 - 19 Rain' }, null],
    [{ title: '3 - 100 Days' }, '3'],
    [{ title: '003.extra', url }, null],
    [{ title: 'Rain', url }, '3'],
    [{ title: '40 Thieves', url }, '3'],
    [{ title: 'Side Story 1', url }, '3'],
    [{ title: 'Side Story 3', url }, null],
    [{ title: 'Chapter 3-8', url }, null],
    [{ title: 'Vol. 3', url: 'https://comics.example/manga/rain/3' }, null],
    [{ field: null, title: null, url: 'http://[' }, null],
    [{}, null],
  ])('%j → %s', (clues, expected) => {
    expect(written(clues)).toBe(expected);
  });

  it('gives equal values to numbers that are only written differently', () => {
    expect(readChapterNumber({ field: '03.10' })).toEqual({ value: 3.1, written: '3.10' });
    expect(readChapterNumber({ field: '10A' })).toEqual({ value: 10, written: '10a' });
  });
});
