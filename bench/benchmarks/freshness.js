// How soon a release is noticed, and for how many requests, in a simulated week. The same seeds give the same figures anywhere.
import { range } from '../harness/simulators.js';
import { count, percent } from '../lib/figures.js';
import { KINDS, makeSeries } from '../lib/release-plans.js';
import { playWeek } from '../lib/simulated-week.js';

/** `others` are the site's series that nobody here follows. */
const CASES = [
  { name: '250 series on each of 12 domains', domains: 12, series: 250, others: 250 },
  { name: '400 series on MangaDex', domains: 1, series: 400, others: 5000, isWindow: true },
  { name: '20 series on each of 12 domains', domains: 12, series: 20, others: 480 },
  { name: '5 series on each of 12 domains, with watch on', domains: 12, series: 5, others: 495 },
];
/** Few series come out daily. */
const MIX = ['weekly', 'weekly', 'weekly', 'weekly', ...Object.keys(KINDS)];

export async function* measure(_world, { quick }) {
  for (const full of CASES) {
    const shape = quick ? { ...full, domains: 1, series: 20, others: 20 } : full;
    const [timed, adaptive, watch] = [
      await play('timed', shape),
      await play('adaptive', shape),
      await play('watch', shape),
    ];
    const [times, share] = [timed.median / watch.median, watch.requests / timed.requests];
    yield {
      what: `${shape.name}; median and 95th percentile of the delay in minutes, and requests`,
      figure: `timed ${describe(timed)}; adaptive ${describe(adaptive)}; watch ${describe(watch)}, which is ${times.toFixed(0)}× fresher`,
      target: 'at least 50×',
      isMet: times >= 50,
    };
    yield {
      what: "The watch's requests, as a share of timed scans'",
      figure: percent(share),
      target: 'at most a third',
      isMet: share <= 1 / 3,
      // docs/watching.md says why.
      isKnownLimit: true,
    };
  }
}

const describe = ({ median, p95, requests }) => `${median.toFixed(1)}, ${p95.toFixed(1)}, ${count(requests)}`;

async function play(way, { domains, series, others, isWindow = false }) {
  const outcomes = [];
  for (const domain of range(1, domains)) {
    const onSite = range(1, series + others).map((number) =>
      makeSeries(MIX[number % MIX.length], domain * 10_000 + number, !isWindow),
    );
    outcomes.push(await playWeek(way, onSite.slice(0, series), onSite, { isWindow }));
  }
  const delays = outcomes.flatMap((outcome) => outcome.delays).sort((a, b) => a - b);
  const minutesAt = (share) => delays[Math.floor(delays.length * share)] / 60_000;
  return {
    median: minutesAt(0.5),
    p95: minutesAt(0.95),
    requests: outcomes.reduce((sum, { requests }) => sum + requests, 0),
  };
}
