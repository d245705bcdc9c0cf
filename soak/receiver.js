import { Webhook } from 'standardwebhooks';
import { serve } from '../bench/harness/simulators.js';
import { EVENTS } from './checks/promises.js';

/** A subscriber to every event, which checks signatures. */
export class Receiver {
  /** By `webhook-id`, which a repeated delivery keeps. */
  events = new Map();
  #webhook;

  constructor(findings) {
    this.findings = findings;
  }

  async subscribe(world, api) {
    const url = await serve(world, 'receiver', (call) => this.#receive(call));
    const { secret } = await api.ok('POST', '/webhooks/subscriptions', { url });
    this.#webhook = new Webhook(secret);
  }

  /** The `data` of each event of one type. */
  dataOf(type) {
    return [...this.events.values()].filter((event) => event.type === type).map(({ data }) => data);
  }

  #receive({ raw, headers }) {
    try {
      this.events.set(headers['webhook-id'], this.#webhook.verify(raw, headers));
    } catch (error) {
      this.findings.add(EVENTS, `A delivery was badly signed (${error.message}): ${raw}`);
    }
    return { json: {} };
  }
}
