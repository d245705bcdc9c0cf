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

function fieldsOf({ requestBody }) {
  const name = requestBody?.content['application/json']?.schema.$ref?.split('/').pop();
  return Object.keys(document.components.schemas[name]?.properties ?? {});
}

function* bodiesFor(operation, sound) {
  const fields = fieldsOf(operation);
  const base = Object.fromEntries(Object.entries(sound).filter(([field]) => fields.includes(field)));
  yield* ODD_BODIES;
  for (const field of fields) yield* ODD_VALUES.map((value) => ({ ...base, [field]: value }));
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
      if (place === 'query') yield { path: `${pathWith(soundValueOf)}?${name}=${text}&${name}[]=1` };
      if (place === 'query') yield { path: `${pathWith(soundValueOf)}?${name}=${text}` };
      if (place === 'path') yield { path: pathWith((other) => (other === name ? text : soundValueOf(other))) };
    }
  }
  if (operation.method === 'GET') return;
  for (const body of bodiesFor(operation, sound)) yield { path: pathWith(soundValueOf), body };
  for (const body of ODD_BODIES) yield { path: pathWith(soundValueOf), body, type: 'text/csv' };
}

const tags = [...new Set(operations.map(({ tags: [tag] }) => tag))];

it.each(tags)('no route under "%s" answers bad input with a 5xx, or outside the envelope', async (tag) => {
  const { upstream, app } = await startWithUpstream({ START_PAUSED: true });
  const { body: series } = upstream.addSeries({ slug: 'crow', chapters: [1] });
  const url = await serve(world, 'receiver', () => ({ status: 204 }));
  const ids = {
    manga: await app.register(series),
    'sync-jobs': (await app.ok('POST', '/sync-jobs', series)).id,
    jobs: (await app.ok('POST', '/jobs', series)).id,
    webhooks: (await app.ok('POST', '/webhooks/subscriptions', { url })).id,
    domain: 'comics.example',
    number: '1',
  };
  const sound = { ...series, url, old_domain: 'old.example', new_domain: 'new.example', manga: [series], jobId: '1' };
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
