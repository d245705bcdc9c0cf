import { within } from '../../bench/harness/waiting.js';
import { NOT_STUCK, PROGRESS } from './promises.js';

const SCAN_PATIENCE_MS = 10_000;

export async function checkStatuses(run) {
  const { operator, allSeries, findings } = run;
  const seriesById = new Map(allSeries.map((series) => [series.mangaId, series]));
  for (const { manga_id } of await operator.list('/manga', 'manga')) await checkSeries(seriesById.get(manga_id), run);
  for (const { id } of await operator.list('/sync-jobs', 'jobs')) checkJob(await operator.get(`/sync-jobs/${id}`), run);

  for (const [status, count] of Object.entries((await operator.queue()).chapters)) {
    if (count > 0) findings.add(NOT_STUCK, `Health counts ${count} chapter(s) as ${status}.`);
  }
}

async function checkSeries({ mangaId, title, numbers }, { operator, findings }) {
  let shown;
  // A regular scan may be passing.
  const isAtRest = await within(SCAN_PATIENCE_MS, async () => {
    shown = await operator.get(`/manga/${mangaId}`);
    return shown.status !== 'scanning' && (shown.status !== 'idle' || shown.next_scan_at !== null);
  });
  if (shown.status !== 'idle') {
    findings.add(NOT_STUCK, `${title} is ${shown.status}: ${shown.waiting_for ?? shown.last_error}`);
  } else if (!isAtRest) findings.add(NOT_STUCK, `${title} has no next scan.`);
  else if (shown.consecutive_failures > 0 || shown.failed_tasks.length > 0) {
    findings.add(NOT_STUCK, `${title} is idle, but still shows failures.`);
  }

  const { total, completed, failed } = shown.sync_progress;
  if (completed !== total || failed !== 0 || total > numbers.length) {
    findings.add(
      PROGRESS,
      `${title} has ${numbers.length} chapters, and shows ${JSON.stringify(shown.sync_progress)}.`,
    );
  }
  for (const field of ['source_chapter_count', 'backend_chapter_count']) {
    if (shown[field] !== numbers.length) {
      findings.add(PROGRESS, `${title} has ${numbers.length} chapters, and its ${field} is ${shown[field]}.`);
    }
  }
}

function checkJob({ id, series_title, status, error, waiting_for, progress, tasks }, { findings }) {
  const name = `Job ${id} for ${series_title}`;
  if (status !== 'completed') findings.add(NOT_STUCK, `${name} is ${status}: ${waiting_for ?? error}`);

  const done = tasks.filter((task) => task.status === 'completed' || task.status === 'skipped').length;
  const addsUp = progress.total === tasks.length && progress.completed === done && progress.failed === 0;
  if (!addsUp || done !== tasks.length) {
    findings.add(PROGRESS, `${name} has ${done} of ${tasks.length} tasks done, and shows ${JSON.stringify(progress)}.`);
  }
}
