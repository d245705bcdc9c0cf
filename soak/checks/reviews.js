import { QUESTIONS } from './promises.js';

export async function checkReviews({ allSeries, receiver, operator, findings }) {
  const opened = receiver.dataOf('review.opened');
  for (const { mangaId, title, doubt } of allSeries) {
    const reasons = opened.filter(({ manga_id }) => manga_id === mangaId).map(({ reason }) => reason);
    if (reasons.join() !== (doubt ?? '')) {
      findings.add(
        QUESTIONS,
        `${title} gave cause for ${doubt ?? 'no question'}, and had: ${reasons.join(', ') || 'none'}.`,
      );
    }
  }
  for (const { series_title, message } of await operator.list('/reviews', 'reviews')) {
    findings.add(QUESTIONS, `A question about ${series_title} is still open: ${message}`);
  }
  for (const { series_title } of await operator.list('/manga', 'manga', { needs_attention: true })) {
    findings.add(QUESTIONS, `${series_title} still needs attention.`);
  }
}
