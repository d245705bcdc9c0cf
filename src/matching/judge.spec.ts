import { expect, it } from '@jest/globals';
import { judge } from './judge.js';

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
