// Counts the ordinary series that the rules would ask about. The same seeds give the same figure anywhere.
import '../harness/simulators.js';
import { ordinaryHistory } from '../lib/ordinary-histories.js';

const SERIES = 2000;

export async function* measure(_world, { quick }) {
  const { History } = await import('../../test/support/history.ts');
  const total = quick ? 20 : SERIES;
  const [asked, askedOfMoved] = [new Set(), new Set()];
  for (let seed = 1; seed <= total; seed++) {
    const history = new History();
    for (const { items, title, isMoved } of ordinaryHistory(seed)) {
      const reasons = Object.keys(history.scan(items, { title }).asked);
      if (reasons.length === 0) continue;
      // New addresses, in the same scan as a new title or a doubled list, are all that another series would show.
      (isMoved && String(reasons) === 'other_series' ? askedOfMoved : asked).add(seed);
      break;
    }
    if (history.tooShort.length > 0) asked.add(seed);
  }
  const verdictOn = (what, seeds) => ({
    what,
    figure: `${seeds.size} of ${total}${seeds.size > 0 ? `, such as seed ${[...seeds].slice(0, 5).join(', ')}` : ''}`,
    target: 'under 1 in 200',
    isMet: seeds.size < total / 200,
  });
  yield verdictOn('series that get a review', asked);
  yield {
    ...verdictOn(
      'with those whose addresses all change along with their title or size',
      new Set([...asked, ...askedOfMoved]),
    ),
    isKnownLimit: true,
  };
}
