import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import { startWithUpstream } from '../support/app.js';
import { is, range } from '../support/upstream.js';
import { failCalls, until } from '../support/world.js';
import { hasPrometheus, startPrometheus } from './prometheus.js';

if (!hasPrometheus) process.stderr.write('Skipped: the test with a real Prometheus, since none is on PATH.\n');
const itWithPrometheus = hasPrometheus ? it : it.skip;

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');

/** good.example has published five chapters and has a review. bad.example is down, after two failed scans. */
async function startInTrouble() {
  const { app, upstream } = await startWithUpstream({ CIRCUIT_BREAKER_RESET_MS: 3_600_000 });
  await app.sync(upstream.addSeries({ domain: 'good.example', slug: 'asked', chapters: [...range(1, 5), 9000] }).body);
  failCalls(is.list, { status: 500 });
  const [one, two, three] = ['a', 'b', 'c'].map((slug) =>
    upstream.addSeries({ domain: 'bad.example', slug, chapters: [1] }),
  );
  for (const { body } of [one, two]) await app.sync(body, 'error');
  await app.register(three.body);
  return app;
}

itWithPrometheus("Prometheus scrapes with a metrics key, raises the alerts and answers Grafana's queries", async () => {
  const app = await startInTrouble();
  const { id, key } = await app.ok('POST', '/keys', { name: 'prometheus', role: 'metrics' });
  const prometheus = await startPrometheus(app.url, key);

  const expected = [
    'DomainDown: bad.example is down. The dashboard has the cause.',
    'ReviewsOpen: 1 review(s) wait for an answer on the dashboard.',
    'ScansFailing: 2 series on bad.example cannot be scanned, so new chapters go unseen.',
  ];
  let alerts;
  await until(
    () => `the alerts ${expected}, and there are ${alerts}`,
    async () => {
      const raised = (await prometheus.ask('alerts')).alerts;
      alerts = raised.map(({ labels, annotations }) => `${labels.alertname}: ${annotations.summary}`).sort();
      return String(alerts) === String(expected);
    },
  );
  const [{ rules }] = (await prometheus.ask('rules')).groups;
  const documented = [...read('docs/monitoring.md').matchAll(/^\| `([A-Z]\w+)` /gm)].map(([, name]) => [name, 'ok']);
  expect(rules.map(({ name, health }) => [name, health])).toEqual(documented);

  const shown = {};
  for (const { title, targets } of JSON.parse(read('deploy/grafana/dashboard.json')).panels) {
    for (const { expr, legendFormat } of targets) {
      // A rate has no value until the second scrape.
      const samples = await until(`a value of ${expr}`, async () => {
        const result = await prometheus.query(expr.replaceAll('$__rate_interval', '5m'));
        return result.length > 0 && result;
      });
      for (const { metric, value } of samples) {
        const legend = legendFormat.replace(/{{(\w+)}}/g, (_, label) => metric[label]);
        (shown[title] ??= {})[legend] = Number(value[1]);
      }
    }
  }
  expect(Object.values<object>(shown).flatMap(Object.keys)).not.toContain('undefined');
  expect(shown).toMatchObject({
    Series: { Series: 4 },
    'Domains down': { 'Domains down': 1 },
    'Open reviews': { 'Open reviews': 1 },
    Domains: { 'good.example': 1, 'bad.example': 0 },
    Services: { scraper: 1, publishing: 1 },
    'Series with a failed scan': { 'bad.example': 2 },
  });

  await app.ok('DELETE', `/keys/${id}`);
  await until('the revoked key to be refused', async () =>
    (await prometheus.ask('targets')).activeTargets[0].lastError.includes('401'),
  );
});
