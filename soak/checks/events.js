import { Tally } from '../findings.js';
import { EVENTS } from './promises.js';

export async function checkEvents({ allSeries, receiver, operator, library, findings }) {
  const announced = new Tally();
  for (const data of receiver.dataOf('chapter.published')) announced.add(`${data.manga_id}/${data.chapter_number}`);
  for (const series of allSeries) {
    for (const number of series.numbers) {
      const count = announced.counts[`${series.mangaId}/${number}`] ?? 0;
      if (count !== 1 + Number(series.replaced.has(number))) {
        findings.add(EVENTS, `${count} different events announced ${series.nameOf(number)}.`);
      }
    }
  }

  const announcedJobs = new Set(receiver.dataOf('job.completed').map(({ job_id }) => job_id));
  for (const { id, series_title } of await operator.list('/sync-jobs', 'jobs', { status: 'completed' })) {
    if (!announcedJobs.has(id)) findings.add(EVENTS, `No event announced the end of job ${id} for ${series_title}.`);
  }

  if (library.isPurgeOwed()) findings.add(EVENTS, 'No purge followed the last chapter.');
  const { deliveries } = await operator.queue();
  if (deliveries > 0) findings.add(EVENTS, `${deliveries} deliveries are still in the outbox.`);
}
