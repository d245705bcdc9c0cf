import { expect, it } from '@jest/globals';
import { startWithSite } from '../support/app.js';
import { range } from '../support/upstream.js';
import { until } from '../support/world.js';
import { button, fill, follow, openDashboard, press, rowOf, see, seePicture } from './browser.js';

const numbersIn = (app) => app.books().map(({ number }) => number);

async function start(chapters, options = {}) {
  const { app, site } = await startWithSite();
  const series = site.addSeries({ slug: 'crow', title: 'Crow', chapters });
  const { id } = await app.sync({ manga_url: series.url, ...options });
  return { app, site, series, id };
}

it('leads from the overview to a question, shows both sides, and takes the right number', async () => {
  const { app } = await start([...range(1, 5), { title: 'Chapter 600', slug: 'chapter-6', pages: 4 }]);
  const page = await openDashboard(app);
  await follow(page.getByRole('region', { name: '1 thing needs attention' }), 'Review');
  await see(page, 'Is that its number?');

  for (const [side, pageCount] of [
    ['Chapter 5 in the library', 3],
    ['Chapter 600 at the source', 4],
  ]) {
    await press(page, `See pages: ${side}`);
    await press(page.getByRole('dialog'), 'Next');
    await see(page, `Page 2 of ${pageCount}`);
    await seePicture(page.getByAltText('Page 2'));
    await press(page, 'Close');
  }
  await fill(page, 'Its right number', 6);
  await press(page, 'Publish under this number');
  await see(page, 'No questions');
  await until('the chapter', () => numbersIn(app).at(-1) === 6);
  await follow(page, 'Overview');
  await see(page, 'All is well');
});

it('decides many questions at once, and can take a rejection back', async () => {
  const { app, site } = await start([1], { needs_approval: true });
  await app.sync({
    manga_url: site.addSeries({ slug: 'kite', title: 'Kite', chapters: [2] }).url,
    needs_approval: true,
  });
  const page = await openDashboard(app, 'review');
  const decideAll = async (verb) => {
    await page.getByLabel('Select all on this page').check();
    await press(page.getByRole('group', { name: 'Selection' }), verb);
  };
  await decideAll('Reject');
  await see(page, 'Rejected 2 questions.');
  await follow(page, 'Rejected');
  await see(page, 'Kite');
  await decideAll('Approve');
  await until('the chapters', () => numbersIn(app).length === 2);
});

it('does not call a series with a gap up to date, until the gap is ignored', async () => {
  const { app, id } = await start([1, 4]);
  const page = await openDashboard(app);
  await follow(page, 'See which');
  await see(rowOf(page, 'Crow'), 'Chapters lacking');
  await follow(page, 'Crow');
  await button(page, 'Accept these').waitFor();
  await press(page, 'Chapter 2–3: Missing at the source');
  await press(page, 'Ignore chapter 2-3');
  await button(page, 'Chapter 2–3: Ignored').waitFor();
  await see(page, 'Up to date');
  expect((await app.detail(id)).ignored_chapters).toEqual(['2-3']);
});

it('says first that a number is taken, and brings the notice back on undo', async () => {
  const { app, id } = await start([1, 2, { title: 'Interlude', slug: 'interlude' }]);
  const page = await openDashboard(app, `series/${id}`);
  await fill(page, 'Chapter number', 2);
  await press(page, 'Give number');
  await see(page, '2 is taken by another chapter.');
  expect((await app.detail(id)).chapter_overrides).toEqual({});

  await fill(page, 'Chapter number', 2.5);
  await press(page, 'Give number');
  await button(page, 'Chapter 2.5: Present').waitFor();
  await follow(page, 'Settings and fallbacks');
  await press(page, 'Undo');
  await follow(page, 'Chapters');
  await see(page, 'No chapter number');
});

it('previews new numbers before they are saved, and warns of a second language', async () => {
  const { app, id } = await start([1, 2]);
  const page = await openDashboard(app, `series/${id}?tab=settings`);
  await fill(page, 'Language', 'fr');
  await see(page, 'two languages will be mixed');
  await fill(page, 'Language', '');
  await fill(page, 'Add to each number', 10);
  await press(page, 'Preview the numbers');
  await see(rowOf(page, 'Chapter 2'), 'Renamed from 2');
  expect(numbersIn(app)).toEqual([1, 2]);
  await press(page, 'Save');
  await until('the new numbers', () => String(numbersIn(app)) === '11,12');
});
