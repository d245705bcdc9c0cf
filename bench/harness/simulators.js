// The simulated services of the tests, for programs that run outside jest.
import { register } from 'node:module';

register('./typescript-hooks.js', import.meta.url);

export const { listFiles, png, readLibrary, readZip, samePages, strayFiles, writeZip } =
  await import('../../test/support/files.ts');
export const { startFeed } = await import('../../test/support/feed.ts');
export const { serve } = await import('../../test/support/http.ts');
export const { startMangaDex } = await import('../../test/support/mangadex.ts');
export const { is, range, startUpstream } = await import('../../test/support/upstream.ts');
export const { startWordPressSite } = await import('../../test/support/wordpress.ts');
