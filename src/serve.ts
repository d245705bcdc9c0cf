import { setFlagsFromString } from 'node:v8';
import { type INestApplication, Logger } from '@nestjs/common';
import { AdminKeys } from './api/admin-keys.js';
import { PublicAddress } from './api/public-address.js';
import { PRODUCT_NAME, PRODUCT_VERSION } from './common/product.js';
import type { Settings } from './config/settings.js';
import { LibraryCalls } from './library/folder/library-calls.js';
import type { Additions } from './runtime/additions.js';
import { startServer } from './server.js';

/** Time to unwind after the work in flight has had its own. Whatever is cut off then resumes at the next start. */
const UNWIND_MS = 1500;
/** Left alone, V8 may give a small heap so little room that every 30 MB of downloads set off a full garbage collection. */
const HEAP_GROWTH = '--heap-growing-percent=100';

/** Runs the server as this process's one job, until a signal stops it. */
export async function serve(
  settings: Settings,
  { greets, additions }: { greets: boolean; additions?: Additions },
): Promise<INestApplication> {
  setFlagsFromString(HEAP_GROWTH);
  const starting = startServer(settings, additions);
  let isStopping = false;
  let libraryCalls: LibraryCalls | null = null;
  // Exiting would wait for ever for a thread that hangs on a share. Nothing is lost by a kill.
  const exit = (): unknown => (libraryCalls?.isBusy ? process.kill(process.pid, 'SIGKILL') : process.exit(0));
  const stop = (): void => {
    if (isStopping) return;
    isStopping = true;
    setTimeout(exit, settings.shutdownTimeoutMs + UNWIND_MS).unref();
    void starting.then((app) => app.close()).finally(exit);
  };
  process.on('SIGTERM', stop).on('SIGINT', stop);

  const app = await starting;
  libraryCalls = app.get(LibraryCalls);
  new Logger('Server').log(`${PRODUCT_NAME} ${PRODUCT_VERSION} listens at ${app.get(PublicAddress).listeningUrl()}.`);
  if (greets && settings.role !== 'worker') greet(app, settings);
  return app;
}

function greet(app: INestApplication, settings: Settings): void {
  const address = app.get(PublicAddress).listeningUrl();
  const { generated } = app.get(AdminKeys);
  // Logs are JSON lines, so this is only for a person: one at a terminal, or one who has yet to learn the key.
  if (!generated && !process.stdout.isTTY) return;
  // What is printed elsewhere is collected, and read by more people than may hold the key.
  const key = generated?.isNew || process.stdout.isTTY ? generated?.key : `${generated?.key.slice(0, 4) ?? ''}…`;
  console.log(`
  Dashboard   ${address}/
  API docs    ${address}/docs
  API key     ${generated ? `${key ?? ''}  (kept in ${generated.file})` : 'as set in ADMIN_API_KEY'}
  Library     ${settings.backendUrl ? 'the site, through its uploader and backend' : settings.libraryPath}

  Next: open the dashboard, sign in with the key, and add a series by its title or URL.
`);
}
