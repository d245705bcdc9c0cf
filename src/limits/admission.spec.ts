import { expect, it } from '@jest/globals';
import { AdmissionSnapshot } from './admission.js';
import { HoldSnapshot } from './hold-snapshot.js';

const NOW = 10_000;
const SITE = { key: 'domain:comics.example', name: 'comics.example' };
const LIMITS = { domain: 'comics.example', isActive: true, maxConcurrentChapters: 3, delayBetweenChaptersMs: 0 };
const hold = (kind, until) => ({ ...SITE, kind, until, reason: 'It is down.', detail: null, lastProbe: null });

it.each([
  ['an idle domain', {}, { isAdmitted: true, room: 3, probes: [] }],
  ['a domain that is off', { limits: { isActive: false } }, { cause: 'switched_off', until: null }],
  ['a full domain', { load: { running: 3 } }, { cause: 'full', until: null }],
  ['a third scan', { work: 'scan', load: { running: 2 } }, { cause: 'full' }],
  [
    'a delay',
    { limits: { delayBetweenChaptersMs: 500 }, load: { running: 0, lastStartedAt: 9800 } },
    { cause: 'delay', until: 10_300 },
  ],
  ['a delay that has passed', { limits: { delayBetweenChaptersMs: 500 } }, { isAdmitted: true, room: 1 }],
  [
    'an open circuit breaker',
    { holds: [hold('outage', 12_000)], mayProbe: true },
    { cause: 'hold', until: 12_000, reasons: ['It is down.'] },
  ],
  ['a half-open one', { holds: [hold('outage', 9000)], mayProbe: true }, { isAdmitted: true, room: 1, probes: [SITE] }],
  ['a half-open one, for work that cannot probe', { holds: [hold('outage', 9000)] }, { cause: 'hold' }],
  ['an open one, for its probe', { holds: [hold('outage', 12_000)], probing: [SITE.key] }, { isAdmitted: true }],
  ['a pause', { holds: [hold('pause', 0)], mayProbe: true }, { cause: 'hold', until: null }],
  ['a throttle that has ended', { holds: [hold('throttle', 9000)] }, { isAdmitted: true }],
  ['a doubt', { holds: [hold('doubt', 0)] }, { isAdmitted: true }],
])('judges %s', (_, { holds = [], limits, ...applicant }: any, verdict) => {
  const admission = new AdmissionSnapshot(new HoldSnapshot(holds, NOW), NOW);
  const usual = { work: 'chapter', services: [SITE], limits: { ...LIMITS, ...limits }, load: { running: 0 } };
  expect(admission.verdictOn({ ...usual, ...applicant })).toMatchObject(verdict);
});
