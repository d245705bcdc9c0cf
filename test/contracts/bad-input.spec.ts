// Sends every route of the committed OpenAPI document input that is made from its own schemas, and spoilt.
import { readFileSync } from 'node:fs';
import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { startWithUpstream } from '../support/app.js';
import { serve } from '../support/http.js';
import { API_KEY, world } from '../support/world.js';

const document = JSON.parse(readFileSync('docs/openapi.json', 'utf8'));
const operations = Object.entries(document.paths).flatMap(([path, methods]: any) =>
  Object.entries(methods).map(([method, operation]: any) => ({ method: method.toUpperCase(), path, ...operation })),
);

const ODD_TEXTS = [
  '',
  ' ',
  '\0',
  '\ud800',
  '%',
  "'; DROP TABLE scans; --",
  '../..',
  '__proto__',
  '-1',
  '1e999',
  'x'.repeat(3000),
];
const ODD_VALUES = [
  ...ODD_TEXTS,
  null,
  true,
  -1,
  0.1234567,
  2 ** 31,
  1e308,
  [],
  [null],
  [['\0']],
  ['\ud800'],
  {},
  { constructor: 1 },
];
const ODD_BODIES = [
  '',
  '{',
  '[]',
  'null',
  '7',
  '"text"',
  '{"__proto__":{"a":1}}',
  '['.repeat(5000) + ']'.repeat(5000),
  Buffer.from([0xff, 0xfe, 0]),
];
const RANDOM_BODIES = 15;

function propertiesOf(schema) {
  const name = (schema?.items ?? schema?.allOf?.[0] ?? schema)?.$ref?.split('/').pop();
  return document.components.schemas[name]?.properties ?? {};
}

/** Sound values for the schema's fields, with each field in turn made odd, however deep it lies. */
function* spoiltFields(schema, sound) {
  const properties = propertiesOf(schema);
  for (const [field, property] of Object.entries<any>(properties)) {
    const inner = [...spoiltFields(property, sound)].map((value) => (property.items ? [value] : value));
    yield* [...ODD_VALUES, ...inner].map((value) => ({ ...only(properties, sound), [field]: value }));
  }
}

const only = (properties, values) =>
  Object.fromEntries(Object.entries(values).filter(([field]) => field in properties));

function* bodiesFor({ requestBody }, sound) {
  const schema = requestBody?.content['application/json']?.schema;
  const fields = Object.keys(propertiesOf(schema));
  const base = only(propertiesOf(schema), sound);
  yield* ODD_BODIES;
  yield* spoiltFields(schema, sound);
  if (fields.length === 0) return;
  const noise = fc.dictionary(
    fc.constantFrom(...fields),
    fc.oneof(fc.constantFrom(...ODD_VALUES), fc.integer(), fc.boolean()),
  );
  yield* fc.sample(noise, { seed: 8, numRuns: RANDOM_BODIES }).map((changes) => ({ ...base, ...changes }));
}

function* requestsFor(operation, ids, sound) {
  const pathWith = (valueOf) => operation.path.replace(/\{(\w+)\}/g, (_, name) => valueOf(name));
  const soundValueOf = (name) => ids[name] ?? ids[operation.path.split('/')[1]] ?? 'none';
  const parameters = operation.parameters ?? [];
  for (const text of [...ODD_TEXTS.map((one) => encodeURIComponent(one.toWellFormed())), '%E0%A4%A']) {
    for (const { name, in: place } of parameters) {
      const needed = parameters.filter((other) => other.in === 'query' && other.required && other.name !== name);
      const query = [...needed.map((other) => `${other.name}=${sound[other.name]}`), `${name}=${text}`].join('&');
      if (place === 'query') yield { path: `${pathWith(soundValueOf)}?${query}&${name}[]=1` };
      if (place === 'query') yield { path: `${pathWith(soundValueOf)}?${query}` };
      if (place === 'path') yield { path: pathWith((other) => (other === name ? text : soundValueOf(other))) };
    }
  }
  if (operation.method === 'GET') return;
  for (const body of bodiesFor(operation, sound)) yield { path: pathWith(soundValueOf), body };
  for (const body of ODD_BODIES) yield { path: pathWith(soundValueOf), body, type: 'text/csv' };
}

const tags = [...new Set(operations.map(({ tags: [tag] }) => tag))];

it.each(tags)('no route under "%s" answers bad input with a 5xx, or outside the envelope', async (tag) => {
  const { upstream, app } = await startWithUpstream();
  await app.sync({ ...upstream.addSeries({ slug: 'held', chapters: [1] }).body, needs_approval: true });
  await app.ok('POST', '/pause');
  const { body: series } = upstream.addSeries({ slug: 'crow', chapters: [1] });
  const url = await serve(world, 'receiver', () => ({ status: 204 }));
  const ids = {
    manga: await app.register(series),
    'sync-jobs': (await app.ok('POST', '/sync-jobs', series)).id,
    jobs: (await app.ok('POST', '/jobs', series)).id,
    webhooks: (await app.ok('POST', '/webhooks/subscriptions', { url })).id,
    reviews: (await app.ok('GET', '/reviews')).reviews[0].id,
    matches: (await app.ok('POST', '/matches', { titles: ['Crow'] })).id,
    keys: (await app.ok('POST', '/keys', { name: 'Editor', role: 'editor' })).id,
    activity: (await app.ok('GET', '/activity')).activity[0].id,
    domain: 'comics.example',
    number: '1',
    page: '1',
  };
  const sound = {
    ...series,
    url,
    old_domain: 'old.example',
    new_domain: 'new.example',
    manga: [series],
    jobId: '1',
    id: (await app.ok('GET', `/matches/${ids.matches}`)).rows[0].id,
    name: 'Viewer',
    role: 'viewer',
    filter: {},
    changes: { priority: 1 },
    title: 'Crow',
    type: 'series.added',
    since: '2026-03-01',
  };
  const ofTag = operations.filter((operation) => operation.tags.includes(tag));
  const removalsLast = ofTag.sort((a, b) => Number(a.method === 'DELETE') - Number(b.method === 'DELETE'));

  const faults = [];
  let refusals = 0;
  for (const operation of removalsLast) {
    for (const { path, body, type = 'application/json' } of requestsFor(operation, ids, sound)) {
      const { status, json, text } = await app.call(operation.method, path, body, {
        'x-api-key': API_KEY,
        'content-type': type,
      });
      const isRefusal = status >= 400 && status < 500 && json?.success === false && typeof json.error === 'string';
      if (isRefusal) refusals++;
      else if (status >= 400) {
        faults.push(`${operation.method} ${path} ${JSON.stringify(body)}`.slice(0, 300) + ` → ${status} ${text}`);
      }
    }
  }
  expect(faults).toEqual([]);
  expect(refusals).toBeGreaterThan(0);
  expect((await app.health()).database.status).toBe('up');
});
