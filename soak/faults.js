import { is } from '../bench/harness/simulators.js';
import { FAULT_KINDS } from './fault-kinds.js';

const USUAL_CHANCE = 0.015;
/** Creates are where a chapter can be doubled, and purges are few. The receiver pauses after each fault.
 * Feeds fail often enough for a watch to be failing now and then. */
const CHANCES = { 'backend create': 0.04, purge: 0.05, receiver: 0.005, feed: 0.2 };
/** Until a service has had each kind once, so that a small run meets them all too. */
const OPENING_CHANCE = 0.25;
const SERVICES = [
  ...['scraper', 'ZIP store', 'uploader', 'backend', 'backend create', 'purge', 'receiver'],
  ...['mangadex', 'mangadex-images', 'site:127.0.0.2', 'site:127.0.0.3', 'feed'],
];

/** Decides which requests go wrong. Each service has its own dice, so the others' traffic does not change its luck. */
export class Faults {
  isOn = true;
  #services;

  constructor(random) {
    this.#services = new Map(SERVICES.map((name) => [name, { random: random.fork(), counts: {} }]));
  }

  /** Nothing if the request is to go well. */
  answer(call) {
    if (!this.isOn) return undefined;
    const service = serviceOf(call);
    const { random, counts } = this.#services.get(service);
    const kinds = FAULT_KINDS.filter(({ fits }) => fits?.(call) ?? true);
    const unmet = kinds.filter(({ name }) => !counts[name]);
    if (!random.chance(unmet.length > 0 ? OPENING_CHANCE : (CHANCES[service] ?? USUAL_CHANCE))) return undefined;

    const kind = random.pick(unmet.length > 0 ? unmet : kinds.flatMap((each) => Array(each.weight).fill(each)));
    counts[kind.name] = (counts[kind.name] ?? 0) + 1;
    return kind.answer(call, random);
  }

  print() {
    const table = {};
    const totals = Object.fromEntries(FAULT_KINDS.map(({ name }) => [name, 0]));
    for (const [service, { counts }] of this.#services) {
      for (const [name, count] of Object.entries(counts)) totals[name] += count;
      if (Object.keys(counts).length > 0) table[service] = counts;
    }
    console.table({ ...table, 'all faults': totals }, Object.keys(totals));
  }
}

function serviceOf(call) {
  if (is.create(call)) return 'backend create';
  return call.path.startsWith('/zips/') ? 'ZIP store' : call.service;
}
