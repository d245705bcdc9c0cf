import { distinct, groupBy } from '../common/lists.js';
import { describeRanges, toRanges } from '../chapter-numbers/ranges.js';
import { asSubject } from '../common/service-error.js';
import { foldCase, oneLine } from '../common/text/text.js';
import { describeRecovery } from '../events/describe-recovery.js';
import type { EventType, ProductEvent } from '../events/event.js';

const MAX_TITLES_NAMED = 5;

/** A burst of events as a few lines for a person, trouble first. */
export function digest(events: readonly ProductEvent[]): string[] {
  const current = withoutLapsedRecoveries(events);
  const ofType = <Type extends EventType>(type: Type): ProductEvent<Type>['data'][] =>
    current.filter((event) => event.type === type).map(({ data }) => data as ProductEvent<Type>['data']);
  const outages = ofType('service.down');
  // The first few series to meet an outage fail before it is known as one.
  const isOfOutage = (error: string): boolean => outages.some(({ service }) => names(error, service));
  const failures = groupBy(
    ofType('series.failed').filter(({ error }) => !isOfOutage(error)),
    ({ error }) => error,
  );
  const chapters = groupBy(ofType('chapter.published'), ({ manga_id }) => manga_id);
  const recovered = ofType('series.recovered');

  return distinct([
    ...outages.map(({ service, reason }) => `${asSubject(service)} is down, and work waits. ${reason}`),
    ...[...failures].map(([error, series]) => `${titlesOf(series)} failed. ${error}`),
    ...ofType('job.failed').map(
      ({ kind, series_title, error }) => `The ${kind} job for ${series_title} failed. ${error}`,
    ),
    ...ofType('review.opened').map(({ series_title, message }) => `${series_title} needs an answer. ${message}`),
    ...ofType('chapter.newer_version').map(
      ({ series_title, chapter_number }) => `${series_title}: chapter ${chapter_number} has a newer version.`,
    ),
    ...ofType('service.recovered').map(describeRecovery),
    ...(recovered.length > 0 ? [`${titlesOf(recovered)}: in step again.`] : []),
    ...[...chapters.values()].map((published) => {
      const numbers = describeRanges(toRanges(published.map(({ chapter_number }) => chapter_number)));
      return `${titlesOf(published)}: ${published.length === 1 ? 'chapter' : 'chapters'} ${numbers}`;
    }),
    ...ofType('job.completed').map(({ kind, series_title }) => `The ${kind} job for ${series_title} is done.`),
    ...ofType('subscription.test').map(({ message }) => message),
  ]).map((line) => oneLine(line, 600));
}

/** Good news comes last in a message, so any that new trouble has overtaken would read as the present state. */
function withoutLapsedRecoveries(events: readonly ProductEvent[]): ProductEvent[] {
  const troubledLater = new Set<string>();
  const newestFirst = events.toSorted((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp)).reverse();
  const kept = newestFirst.filter(({ type, data }) => {
    if (type === 'service.down') troubledLater.add(data.service);
    if (type === 'series.failed') troubledLater.add(data.id);
    if (type === 'service.recovered') return !troubledLater.has(data.service);
    return type !== 'series.recovered' || !troubledLater.has(data.id);
  });
  return kept.reverse();
}

/** By whole words, since one domain can be the end of another. */
function names(error: string, service: string): boolean {
  const wordsOf = (text: string): string => ` ${foldCase(text).replace(/[\s,:/]+|\.(?= |$)/g, ' ')} `;
  return wordsOf(error).includes(wordsOf(service));
}

function titlesOf(series: readonly { series_title: string }[]): string {
  const titles = distinct(series.map(({ series_title }) => oneLine(series_title, 100)));
  const others = titles.length - MAX_TITLES_NAMED;
  return titles.slice(0, MAX_TITLES_NAMED).join(', ') + (others > 0 ? ` and ${others} more` : '');
}

/** As many whole lines as fit, and a count of the rest. */
export function fitLines(lines: readonly string[], limit: number, sizeOf: (text: string) => number): string {
  const reserveForCount = 30;
  let text = '';
  for (const [index, line] of lines.entries()) {
    if (sizeOf(text + line) > limit - reserveForCount) return `${text}… and ${lines.length - index} more.`;
    text += `${line}\n`;
  }
  return text.trimEnd();
}
