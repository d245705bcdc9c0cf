import { AdminKeys } from '../../api/admin-keys.js';
import { PublicAddress } from '../../api/public-address.js';
import { integer } from '../../config/setting-reader.js';
import { Events } from '../../events/events.js';
import { Registrar } from '../../manga/registrar.js';
import type { Invocation, Outcome } from '../command.js';
import { valueOf } from '../parse-arguments.js';
import { clearEarlierRun, demoSettings } from './demo-setup.js';
import { SampleSite } from './sample-site.js';
import { REGISTERED, UNREGISTERED, WITH_FAILURE, WITH_NOTICES } from './samples.js';

/** Slow enough for the samples to take over a minute. */
const DEFAULT_DELAY_MS = 2000;

export async function run(invocation: Invocation): Promise<Outcome> {
  const port = valueOf(invocation, 'port', integer(0, 65_535));
  const settings = await demoSettings(port, valueOf(invocation, 'delay', integer(0)) ?? DEFAULT_DELAY_MS);
  await clearEarlierRun(settings);
  const site = await SampleSite.start();
  // Without a team's modules, which might hand the samples to real services.
  const app = await invocation.product.serve(settings, { greets: false });

  // Mended only once the chapter has been given up, so that it takes a retry to get it.
  app.get(Events).live.on('event', (event) => {
    if (event.type === 'chapter.ended' && event.data.outcome === 'failed') site.mend();
  });
  for (const sample of REGISTERED) {
    await app.get(Registrar).register({ manga_url: site.urlOf(sample), series_title: sample.title });
  }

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
              Add ${demo.url_to_add}

  CBZ files   ${demo.library}
  Dashboard   ${demo.dashboard_url}
  API key     ${demo.api_key}
`,
  );
  return 'serving';
}
