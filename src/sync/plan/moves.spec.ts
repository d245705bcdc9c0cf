import { expect, it } from '@jest/globals';
import { blankRecord } from '../store/chapter-record.entity.js';
import { movedRecords, withRebindings } from './moves.js';

it('remembers which option moved a file, though no scan is stored afterwards', () => {
  const bound = (host, rule) => ({ url: `https://${host}/crow/1/`, seriesUrl: `https://${host}/crow/`, rule });
  const bindings = [bound('comics.example', 'as_listed 0'), bound('fallback.example', 'as_listed 0')];
  const record = { ...blankRecord('crow', 1), bindings };
  const begun = { ...record, bindings: withRebindings(record, [bound('comics.example', 'as_listed 4')]) };
  expect(movedRecords([begun], [{ url: bindings[0].url, from: 1, to: 5 }])).toMatchObject([
    { number: 5, bindings: [bound('comics.example', 'as_listed 4'), bound('fallback.example', null)] },
  ]);
});
