import { expect, it } from '@jest/globals';
import { HOUR_MS } from '../common/time/clock.js';
import type { ChapterStep, HoldPeriod, StepKind } from '../history/history.entities.js';
import { tellTimeline } from './timeline.js';

function step(kind: StepKind, domain: string, fromHour: number, toHour: number, cause?: string): ChapterStep {
  const times = { wantedAt: 0, startedAt: fromHour * HOUR_MS, at: toHour * HOUR_MS };
  return { mangaId: 'crow', chapterNumber: 1, id: kind, kind, domain, cause: cause ?? null, ...times };
}

function summaryOf(steps: ChapterStep[], periods: Record<string, HoldPeriod[]> = {}): string {
  const rest = { releasedAt: null, isReleaseVague: false, task: null, publishedAt: null, isInLibrary: true };
  return tellTimeline({ number: 1, steps, periods: new Map(Object.entries(periods)), now: 9 * HOUR_MS, ...rest })
    .summary;
}

it('counts the time of an attempt whose worker died', () => {
  const steps = [step('postponed', 'a.example', 0, 6, 'Its worker stopped.'), step('published', 'a.example', 6, 6)];
  expect(summaryOf(steps)).toContain('6 hours, for another attempt after its worker stopped');
});

it('does not blame the first source for a wait at the fallback', () => {
  const steps = [step('failed', 'a.example', 0, 0, 'a.example answered 404.'), step('published', 'b.example', 6, 6)];
  const outage = { key: 'a', since: 0, until: null, reason: 'a.example is down.' };
  expect(summaryOf(steps, { 'a.example': [outage] })).toContain('6 hours, for its turn at b.example');
});
