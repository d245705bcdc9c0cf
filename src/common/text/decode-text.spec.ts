import { expect, it } from '@jest/globals';
import { decodeMarkup, decodeText } from './decode-text.js';

const GBK = Buffer.from([0xb8, 0xb6, 0xb7, 0xd1]);

it('takes a charset from markup, and from no other text', () => {
  const tag = '<meta charset="gbk">';
  expect(decodeMarkup(Buffer.concat([Buffer.from(tag), GBK]))).toBe(`${tag}付费`);
  expect(decodeText(Buffer.from(`# ${tag}\n付费`))).toBe(`# ${tag}\n付费`);
});

it.each(['utf8', 'utf16le'] as const)('reads %s with its mark', (encoding) => {
  expect(decodeText(Buffer.from('\ufeff付费', encoding))).toBe('付费');
});
