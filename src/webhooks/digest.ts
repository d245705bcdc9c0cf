import { distinct, groupBy } from '../common/lists.js';
import { describeRanges, toRanges } from '../common/ranges.js';
import { capitalise, foldCase, oneLine } from '../common/text/text.js';
import type { EventType, ProductEvent } from '../events/event.js';

const MAX_TITLES_NAMED = 5;

/** A burst of events as a few lines for a person, trouble first. */
export function digest(events: readonly ProductEvent[]): string[] {
  const ofType = <Type extends EventType>(type: Type): ProductEvent<Type>['data'][] =>
    events.filter((event) => event.type === type).map(({ data }) => data as ProductEvent<Type>['data']);
  const outages = ofType('service.down');
  // The first few series to meet an outage fail before it is known as one.
  const isOfOutage = (error: string): boolean =>
    outages.some(({ service }) => foldCase(error).includes(foldCase(service)));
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
    ...ofType('service.recovered').map(({ service }) => `${asSubject(service)} is back.`),
    ...(recovered.length > 0 ? [`${titlesOf(recovered)}: in step again.`] : []),
    ...[...chapters.values()].map((published) => {
      const numbers = describeRanges(toRanges(published.map(({ chapter_number }) => chapter_number)));
      return `${titlesOf(published)}: ${published.length === 1 ? 'chapter' : 'chapters'} ${numbers}`;
    }),
    ...ofType('job.completed').map(({ kind, series_title }) => `The ${kind} job for ${series_title} is done.`),
    ...ofType('subscription.test').map(({ message }) => message),
  ]).map((line) => oneLine(line, 600));
}

function asSubject(service: string): string {
  return service.startsWith('the ') ? capitalise(service) : service;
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
