import { AdminKeys } from '../../api/admin-keys.js';
import { PublicAddress } from '../../api/public-address.js';
import { integer } from '../../config/setting-reader.js';
import { DomainEditor } from '../../domains/domain-editor.js';
import { Events } from '../../events/events.js';
import { THE_SERVICE } from '../../history/author.js';
import { Registrar } from '../../manga/registrar.js';
import type { Invocation, Outcome } from '../command.js';
import { valueOf } from '../parse-arguments.js';
import { clearEarlierRun, demoSettings } from './demo-setup.js';
import { LOOPBACK, SampleSite } from './sample-site.js';
import { REGISTERED, UNREGISTERED, WITH_FAILURE, WITH_NOTICES, WITH_RELEASE, WITH_REVIEW } from './samples.js';

/** Slow enough for the samples to take over a minute. */
const DEFAULT_DELAY_MS = 2000;
const WATCH_INTERVAL_MS = 2000;
/** After the series is up to date, so that a visitor can see it stand still first. */
const RELEASE_AFTER_MS = 10_000;

export async function run(invocation: Invocation): Promise<Outcome> {
  const port = valueOf(invocation, 'port', integer(0, 65_535));
  const settings = await demoSettings(port, valueOf(invocation, 'delay', integer(0)) ?? DEFAULT_DELAY_MS);
  await clearEarlierRun(settings);
  const site = await SampleSite.start();
  // Without a team's modules, which might hand the samples to real services.
  const app = await invocation.product.serve(settings, { greets: false });

  let chaptersBeforeRelease = WITH_RELEASE.chapters.length;
  app.get(Events).live.on('event', ({ type, data }) => {
    // Mended only once the chapter has been given up, so that it takes a retry to get it.
    if (type === 'chapter.ended' && data.outcome === 'failed') site.mend();
    if (type === 'chapter.published' && data.series_title === WITH_RELEASE.title && --chaptersBeforeRelease === 0) {
      setTimeout(() => site.release(WITH_RELEASE), RELEASE_AFTER_MS);
    }
  });
  for (const sample of REGISTERED) {
    await app.get(Registrar).register({ manga_url: site.urlOf(sample), series_title: sample.title });
  }
  await app.get(DomainEditor).change(LOOPBACK, { watch: 'on', watch_interval_ms: WATCH_INTERVAL_MS }, THE_SERVICE);

  const demo = {
    dashboard_url: `${app.get(PublicAddress).listeningUrl()}/`,
    api_key: app.get(AdminKeys).generated?.key ?? '',
    library: settings.libraryPath,
    url_to_add: site.urlOf(UNREGISTERED),
  };
  invocation.output.result(
    demo,
    `
  The demo is fetching ${REGISTERED.length} sample series from a site on this machine. Ctrl-C stops it.

  To try      Retry the chapter of "${WITH_FAILURE.title}" that is about to fail.
              Give the unnumbered chapter of "${WITH_NOTICES.title}" its number, 4.
              Answer the review of "${WITH_REVIEW.title}": its chapter 1300 is really 13.
              Search for "soup" on the Add page, or paste ${demo.url_to_add}
              See a new chapter of "${WITH_RELEASE.title}" arrive by itself, once the rest is there.

  CBZ files   ${demo.library}
  Dashboard   ${demo.dashboard_url}
  API key     ${demo.api_key}
`,
  );
  return 'serving';
}
