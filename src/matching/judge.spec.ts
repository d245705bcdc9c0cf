import { expect, it } from '@jest/globals';
import { judge } from './judge.js';
import { queriesFor, readName } from './names/read-name.js';

const found = (titles) =>
  titles.map((title, index) => ({
    url: `https://comics.example/manga/${index}/`,
    ...(title.title ? title : { title }),
  }));

it.each([
  ['the café', ['The Cafe'], 'sure'],
  ["The Duke's Crow", ['The Duke’s Crow'], 'sure'],
  ['Salt & Crow', ['Salt and Crow'], 'sure'],
  ['Salt - The Crow', ['Salt: The Crow'], 'sure'],
  ['Salt_and_Crow', ['Salt and Crow'], 'sure'],
  ['Salt.and.Crow', ['Salt and Crow'], 'sure'],
  ['Crow, The', ['The Crow'], 'sure'],
  ['Crow (2019-2022) (Digital) (Someone)', ['Crow', 'Crow 2', 'Crow (Official Colored)'], 'sure'],
  ['[Some Scans] Crow v01-12 [Complete]', ['Crow'], 'sure'],
  ['[Crow]', ['[Crow]'], 'sure'],
  ['Crow 2', ['Crow', 'Crow 2'], 'sure'],
  ['Crow!', ['Crow!', 'Crow!!'], 'sure'],
  ['Crow', [{ title: 'Karasu', otherTitles: ['Crow'] }], 'sure'],
  ['The_Duke_s_Crow', ['The Duke’s Crow'], 'sure'],
  ['Crow', ['Crow', { title: 'Karasu (Fan Colored)', otherTitles: ['Crow'] }], 'likely'],
  ['Crow (Colored)', ['Crow', { title: 'Karasu (Colored)', otherTitles: ['Crow', 'Crow (Colored)'] }], 'sure'],
  ['Crow', ['Crow', 'Crow (Disc Bonus)'], 'sure'],
  ['Crow (2019)', [{ title: 'Crow', year: 1988 }], 'sure'],
  ['Crow (2019)', ['Crow (1988)'], 'likely'],
  ['Crow', [{ title: 'Karasu - Digital Colored Comics', otherTitles: ['Crow'] }], 'likely'],
  ['Crow', ['Crow', { title: 'Karasu', otherTitles: ['Crow'] }], 'likely'],
  ['Crow - Volume 2', ['Crow'], 'likely'],
  [`Crow (${'c1-'.repeat(160)}x)`, ['Crow'], 'likely'],
  ['Crow', ['Crow', 'Crow'], 'likely'],
  ['Crow (2019)', ['Crow (2019)', 'Crow (1988)'], 'likely'],
  ['Crow', ['Crow', 'Crow (WRITER Aoi)'], 'likely'],
  ['Crow', ['Crow 2'], 'likely'],
  ['Crow 2', ['Crow'], 'likely'],
  ['Crow', ['Crow+'], 'likely'],
  ['Crow (Novel)', ['Crow'], 'likely'],
  ['Crow [Season 2]', ['Crow'], 'likely'],
  ['Crow (2019) (Colored)', ['Crow'], 'likely'],
  ['Crow', ['The Crow'], 'likely'],
  ['Crow', ['Gull'], 'none'],
  ['Crow', [], 'none'],
])('%s among %j is %s', (name, titles, confidence) => {
  expect(judge({ names: [name] }, [found(titles)]).confidence).toBe(confidence);
});

it.each([
  ['a folder that is named as a sequel', { names: ['Crow', 'Crow Season 2'] }, { title: 'Crow' }],
  ['a folder that is named as a spin-off', { names: ['Crow', 'Crow Returns'] }, { title: 'Crow' }],
  [
    'a namesake of a series that has left MangaDex',
    { names: ['Crow'], urls: ['https://dex.example/title/00000000-0000-4000-8000-000000000001'] },
    { title: 'Crow', url: 'https://dex.example/title/00000000-0000-4000-8000-000000000002' },
  ],
  ['another id', { names: ['Crow'], malId: '1' }, { title: 'Crow', malId: '2' }],
  ['far fewer chapters', { names: ['Crow'], lastChapter: 200 }, { title: 'Crow', latestChapter: 3 }],
  ['only one of its other titles', { names: ['Karasu'], otherNames: ['Crow'] }, { title: 'Crow' }],
])('doubts %s', (_, clues, series) => {
  expect(judge(clues, [found([series])]).confidence).toBe('likely');
});

it("takes the site that has a backup's path over a better one that has the name", () => {
  const own = { url: 'https://scans.example/manga/crow/', title: 'Crow (New)' };
  const verdict = judge({ names: ['Crow'], path: '/manga/crow' }, [found(['Crow']), [own]]);
  expect([verdict.confidence, verdict.candidates[0]]).toEqual(['sure', own]);
});

it.each([
  ['Comics (EN)', 'sure'],
  ['Other Scans', 'likely'],
])('lets the path of a backup from %s choose between namesakes: %s', (siteName, confidence) => {
  expect(judge({ names: ['Crow'], path: '/manga/1', siteName }, [found(['Crow', 'Crow'])]).confidence).toBe(confidence);
});

it('puts the namesake with the very same title first', () => {
  const { candidates } = judge({ names: ['Crow (2018)'] }, [found(['Crow', 'Crow (2018)'])]);
  expect(candidates.map(({ title }) => title)).toEqual(['Crow (2018)', 'Crow']);
});

it.each([
  ['Don_t_Feed_the_Crow', ["Don't Feed the Crow", 'don feed the crow']],
  ['Crow - Black Wings', ['Crow - Black Wings', 'crow black wings', 'Crow']],
  ['Crow 20th Anniversary Edition', ['Crow 20th Anniversary Edition', 'Crow']],
  ['Crow - Vol. 04 Ch. 054.5 - The Ball', ['Crow - Vol. 04 Ch. 054.5 - The Ball', 'Crow']],
  ['Crow 036 (2021) (Digital)', ['Crow 036', 'Crow']],
])('searches for %s as %j', (name, queries) => {
  expect(queriesFor(readName(name))).toEqual(queries);
});

it('asks before a series moves to a source that lacks its language', () => {
  const answers = [found([{ title: 'Crow', lacksLanguage: true }])];
  expect(judge({ names: ['Crow'] }, answers).confidence).toBe('sure');
  expect(judge({ names: ['Crow'], needsLanguage: true }, answers)).toMatchObject({
    confidence: 'likely',
    note: 'It has the name, but no chapter in your language.',
  });
});
