// The sample site's pages, in the markup that the shipped `madara` profile reads.
import { DAY_MS } from '../../common/time/clock.js';
import { SAMPLE_PAGES } from '../../images/samples.js';
import type { Sample, SampleChapter } from './samples.js';

const LONG_DATE = new Intl.DateTimeFormat('en-US', { dateStyle: 'long', timeZone: 'UTC' });
const RELEASE_INTERVAL_MS = 7 * DAY_MS;

export function pathOf({ slug }: Sample): string {
  return `/manga/${slug}/`;
}

/** Serves as the home page, the latest updates and a search's results. */
export function listPage(samples: readonly Sample[]): string {
  const rows = samples.map(
    (sample) => `<div class="page-item-detail">
      <img src="${pathOf(sample)}cover.jpg" alt="" width="70">
      <h3 class="post-title"><a href="${pathOf(sample)}">${sample.title}</a></h3>
      <div class="chapter-item"><span class="chapter">${sample.chapters.at(-1)?.title ?? ''}</span></div>
    </div>`,
  );
  return page('Sample comics', `<h1>Sample comics</h1>${rows.join('\n')}`);
}

export function seriesPage(sample: Sample): string {
  const rows = sample.chapters.toReversed().map(
    ({ slug, title }, age) => `<li class="wp-manga-chapter">
      <a href="${pathOf(sample)}${slug}/">${title}</a>
      <span class="chapter-release-date">${slug === sample.upcoming?.slug ? '1 minute ago' : dateOf(age)}</span>
    </li>`,
  );
  return page(
    sample.title,
    `<div class="post-title"><h1>${sample.title}</h1></div>
    <div class="summary_image"><img src="${pathOf(sample)}cover.jpg" alt="Cover" width="210"></div>
    <div class="author-content"><a>${sample.author}</a></div>
    <div class="genres-content">${sample.genres.map((genre) => `<a>${genre}</a>`).join(', ')}</div>
    <div><div class="summary-heading">Status</div><div class="summary-content">${sample.status}</div></div>
    <div class="description-summary"><div class="summary__content">${sample.description}</div></div>
    <ul>${rows.join('\n')}</ul>`,
  );
}

export function chapterPage(sample: Sample, chapter: SampleChapter): string {
  const images = Array.from({ length: SAMPLE_PAGES }, (_, index) => {
    return `<div class="page-break"><img src="${pathOf(sample)}${chapter.slug}/${index + 1}.jpg" alt=""></div>`;
  });
  return page(`${sample.title}: ${chapter.title}`, `<div class="reading-content">${images.join('\n')}</div>`);
}

function dateOf(age: number): string {
  return LONG_DATE.format(Date.now() - DAY_MS - age * RELEASE_INTERVAL_MS);
}

function page(title: string, body: string): string {
  return `<!doctype html><html lang="en"><head><title>${title}</title></head><body>${body}</body></html>`;
}
