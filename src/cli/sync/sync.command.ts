import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ensureWritableFolder } from '../../common/files/storage-errors.js';
import { PRODUCT_NAME } from '../../common/product.js';
import { messageOf } from '../../common/text/text.js';
import type { Invocation, Outcome } from '../command.js';
import { CommandError, EXIT, type ExitCode } from '../exit-codes.js';
import { seriesFrom } from '../series-arguments.js';
import { ProgressDisplay } from './progress-display.js';
import { describeReport, exitCodeOf } from './series-report.js';
import { createSyncContext, syncSettings } from './sync-context.js';
import { SyncRun } from './sync-run.js';

const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export async function run(invocation: Invocation): Promise<Outcome> {
  const { values, output, product } = invocation;
  const wanted = seriesFrom(invocation);
  const interruption = watchSignals();
  const settings = syncSettings(makeScratchFolder(), values.to);
  ensureWritableFolder(settings.libraryPath, values.to ? '--to' : 'LIBRARY_PATH');

  const display = new ProgressDisplay(output);
  const context = await createSyncContext(settings, await product.entities(), display, product.additions);
  const syncRun = context.get(SyncRun);
  try {
    await syncRun.start(wanted);
    await syncRun.untilOver(interruption);
  } finally {
    await syncRun.stop();
    display.close();
  }
  const reports = await syncRun.reports();
  await context.close();

  output.result({ library: settings.libraryPath, series: reports }, reports.map(describeReport).join('\n'));
  return interruption.aborted ? (interruption.reason as ExitCode) : exitCodeOf(reports);
}

/** The reason is the exit code. A repeat is ignored, since npm passes on the Ctrl-C that the terminal has sent too. */
function watchSignals(): AbortSignal {
  const controller = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => controller.abort(EXIT[signal]));
  return controller.signal;
}

/** Removed as the process exits, so that a failure at any step leaves nothing either. */
function makeScratchFolder(): string {
  try {
    const folder = mkdtempSync(join(tmpdir(), `${PRODUCT_NAME}-sync-`));
    process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
    return folder;
  } catch (error) {
    throw new CommandError(`No temporary folder can be made: ${messageOf(error)}. Set TMPDIR to a writable folder.`);
  }
}
