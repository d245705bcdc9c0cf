import { describe, expect, it } from '@jest/globals';
import fc from 'fast-check';
import { readChapterNumber } from './chapter-number.js';
import { readFileNumber } from './file-number.js';

const QUICK = { seed: 20_260_215, numRuns: 300 };

const PIECES = ['chapter', 'vol', 'extra', 'c', '第', '十', '話', '0', '1', '99999', '٣', '½', ...' .,-_~/([%'];
const text = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.array(fc.constantFrom(...PIECES), { maxLength: 20, size: 'max' }).map((pieces) => pieces.join('')),
);
const whole = fc.integer({ min: 0, max: 9999 });
const decimal = fc.tuple(whole, fc.constantFrom('', '.1', '.5')).map(([digits, fraction]) => `${digits}${fraction}`);
const seriesName = fc.tuple(fc.constantFrom('Platform', 'Extra', 'Season'), whole).map((parts) => parts.join(' '));

describe('any input', () => {
  it('gives no number, or one in range that agrees with how it is written', () => {
    const clues = fc.record({ field: text, title: text, url: text, seriesNames: fc.array(text) }, { requiredKeys: [] });
    fc.assert(
      fc.property(clues, (given) => {
        const number = readChapterNumber(given);
        if (number === null) return;
        expect(number.written).toMatch(/^(0|[1-9]\d*)(\.\d+)?[a-z]?$/);
        expect(number.value).toBe(Number.parseFloat(number.written));
        expect(number.value).toBeLessThanOrEqual(1_000_000);
      }),
      QUICK,
    );
  });

  it('is read as a file name', () => {
    fc.assert(
      fc.property(text, fc.array(text), (name, seriesNames) => {
        const reading = readFileNumber(name, seriesNames);
        return reading.kind !== 'chapter' || (reading.value >= 0 && reading.value <= 1_000_000);
      }),
      QUICK,
    );
  });

  it.each([...PIECES, '1 ', '1-', 'chapter 1 ', 'ﷺ'])('ends when it repeats %j', (piece) => {
    const long = piece.repeat(200_000);
    const url = `https://comics.example/${long.slice(0, 400)}`;
    expect(() => readChapterNumber({ field: long, title: long, url, seriesNames: [long, piece] })).not.toThrow();
    expect(() => readChapterNumber({ url: long })).not.toThrow();
    expect(() => readFileNumber(long, [long, piece])).not.toThrow();
  });

  it('never gives a number that was cut short', () => {
    for (let padding = 480; padding < 500; padding += 1) {
      const number = readChapterNumber({ title: `${'x'.repeat(padding)} Chapter 123.5` });
      expect([undefined, 123.5]).toContain(number?.value);
    }
  });
});

describe('a number comes back', () => {
  it('from a title and from a URL, whatever the series and volume', () => {
    fc.assert(
      fc.property(decimal, seriesName, whole, (written, name, volume) => {
        const title = `${name} Vol. ${volume} Chapter ${written}`;
        const url = `https://comics.example/${title.toLowerCase().replace(/[ .]+/g, '-')}/`;
        const expected = { value: Number(written), written };
        expect(readChapterNumber({ title, seriesNames: [name] })).toEqual(expected);
        expect(readChapterNumber({ url, seriesNames: [name] })).toEqual(expected);
      }),
      QUICK,
    );
  });

  it("from this product's file name, whatever the series is called", () => {
    fc.assert(
      fc.property(whole, fc.constantFrom('', '.5', '.25'), text, (digits, fraction, name) => {
        const file = `${name} Chapter ${String(digits).padStart(4, '0')}${fraction}.cbz`;
        expect(readFileNumber(file, [name])).toEqual({ kind: 'chapter', value: Number(`${digits}${fraction}`) });
      }),
      QUICK,
    );
  });

  it("from Mihon's file name, whatever the hash", () => {
    fc.assert(
      fc.property(decimal, fc.stringMatching(/^[0-9a-f]{6}$/), (written, hash) => {
        const reading = readFileNumber(`Team 8_Chapter ${written}_${hash}.cbz`, []);
        expect(reading).toEqual({ kind: 'chapter', value: Number(written) });
      }),
      QUICK,
    );
  });
});
