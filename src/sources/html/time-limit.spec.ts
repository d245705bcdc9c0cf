import { expect, it } from '@jest/globals';
import { domainService, FinalError } from '../../common/service-error.js';
import { withinTimeLimit } from './time-limit.js';

const site = domainService('comics.example');

it('stops work that would not end, and goes on working', () => {
  const backtrack = () => /^(a+)+$/.test(`${'a'.repeat(100)}!`);
  expect(() => withinTimeLimit(site, backtrack, 50)).toThrow(/comics\.example .* more than 0\.05 s/);
  expect(withinTimeLimit(site, () => 7)).toBe(7);
});

it("passes on the work's own error", () => {
  const refuse = () => {
    throw new FinalError('Locked.');
  };
  expect(() => withinTimeLimit(site, refuse)).toThrow(FinalError);
});
