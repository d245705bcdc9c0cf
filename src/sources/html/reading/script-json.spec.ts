import { expect, it } from '@jest/globals';
import fc from 'fast-check';
import { HtmlPage } from './html-page.js';
import { parseHtml } from './parse-html.js';
import { readScriptJson } from './script-json.js';

const SEEDED = { seed: 20261229, numRuns: 200 };

const text = fc.string({ unit: fc.constantFrom(...'[]{}"\'\\/,: aé漫'), maxLength: 8 });
const { list } = fc.letrec<{ value: unknown; list: unknown[] }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    text,
    fc.nat(),
    tie('list'),
    fc.dictionary(text, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
  list: fc.array(tie('value'), { maxLength: 3 }),
}));

async function read(code: string): Promise<unknown> {
  const document = await parseHtml(`<script>${code}</script>`, new AbortController().signal);
  return readScriptJson(new HtmlPage(document, new URL('https://comics.example/')), { after: 'pages' });
}

it('reads the data whatever brackets and quotes it holds, and whatever follows it', async () => {
  const property = fc.asyncProperty(list, text, async (data, rest) => {
    expect(await read(`show(pages); pages = ${JSON.stringify(data)}${rest}`)).toEqual(data);
  });
  await fc.assert(property, SEEDED);
});

it('reads nothing of data that is cut off', async () => {
  const property = fc.asyncProperty(list, fc.nat(), async (data, at) => {
    const json = JSON.stringify(data);
    expect(await read(`pages = ${json.slice(0, at % json.length)}`)).toBeUndefined();
  });
  await fc.assert(property, SEEDED);
});
