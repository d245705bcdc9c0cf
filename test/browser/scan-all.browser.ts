import { expect, it } from '@jest/globals';
import { startWithUpstream } from '../support/app.js';
import { until } from '../support/world.js';
import { openDashboard, press, see } from './browser.js';

it('scans every series from the list', async () => {
  const { app, upstream } = await startWithUpstream();
  const series = upstream.addSeries({ slug: 'crow', chapters: [1] });
  await app.sync(series.body);
  await app.register({ ...upstream.addSeries({ slug: 'owl', chapters: [] }).body, auto_sync_enabled: false });
  series.release(2);
  const page = await openDashboard(app, 'series');
  await press(page, 'Scan all');
  await see(page, 'Scanning 1 series. Left out 1 series, paused or blocked.');
  await until('the new chapter', () => series.published().length > 1);
  expect(series.published()).toEqual([1, 2]);
});
