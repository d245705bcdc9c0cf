import { until } from '../bench/harness/waiting.js';
import { ANSWERS } from './checks/promises.js';
import { Tally } from './findings.js';

const PATIENCE_MS = 120_000;
const REVIEW_PATIENCE_MS = 600_000;
const PAGE_SIZE = 100;

/** Uses the API as a person would whose server keeps dying: a request that gets no answer is sent again. */
export class Operator {
  actions = new Tally();

  constructor(api, findings) {
    this.api = api;
    this.findings = findings;
  }

  async register(series, options = {}) {
    this.actions.add('series registered');
    await this.#send('POST', '/manga', { ...series.body, ...options }, { ifRepeated: 409 });
  }

  async deleteSeries(series) {
    this.actions.add('series deleted');
    await this.#send('DELETE', `/manga/${series.mangaId}`, undefined, { ifRepeated: 404 });
  }

  async announceRelease(series) {
    this.actions.add('releases announced');
    await this.#send('POST', '/webhooks/source', { manga_id: series.mangaId });
  }

  /** A repeat may make a second job for the same chapters, which must do no harm. */
  async createJob(series, chapterRange = {}) {
    this.actions.add('jobs created');
    return (await this.#send('POST', '/sync-jobs', { ...series.body, ...chapterRange })).data.id;
  }

  async deleteJob(id) {
    this.actions.add('jobs deleted');
    await this.#send('DELETE', `/sync-jobs/${id}`, undefined, { ifRepeated: 404 });
  }

  async awaitReview(series) {
    const find = async () => (await this.list('/reviews', 'reviews', { manga_id: series.mangaId }))[0];
    const review = await until(`a question about ${series.title}`, REVIEW_PATIENCE_MS, find);
    this.actions.add(`questions (${review.reason})`);
    return review;
  }

  async approve({ id }) {
    await this.#send('POST', `/reviews/${id}/approve`);
  }

  async retryWhatFailed() {
    const { data } = await this.#send('POST', '/manga/retry-all', {});
    for (let left = data?.series; left > 0; left--) this.actions.add('series retried');
    for (const { id } of await this.list('/sync-jobs', 'jobs', { status: 'failed' })) {
      this.actions.add('jobs retried');
      // Since it was listed, the job may have been deleted, or revived with a series that wants the same chapters.
      await this.#send('POST', `/sync-jobs/${id}/retry`, undefined, { harmless: [400, 404] });
    }
  }

  async get(path) {
    return (await this.#send('GET', path)).data;
  }

  async health() {
    return (await this.#send('GET', '/health')).details;
  }

  async queue() {
    return (await this.health()).queue;
  }

  async metrics() {
    return (await until('the metrics', PATIENCE_MS, () => this.api.call('GET', '/metrics').catch(() => undefined)))
      .text;
  }

  /** Every page of a list. */
  async list(path, key, filter = {}) {
    const items = [];
    for (let page = 1; ; page++) {
      const data = await this.get(`${path}?${new URLSearchParams({ ...filter, page, page_size: PAGE_SIZE })}`);
      items.push(...data[key]);
      if (page * PAGE_SIZE >= data.total) return items;
    }
  }

  /** `ifRepeated` is the refusal that shows that an earlier try took effect. */
  async #send(method, path, body, { ifRepeated, harmless = [] } = {}) {
    let tries = 0;
    const { status, json } = await until(`an answer to ${method} ${path}`, PATIENCE_MS, () => {
      tries++;
      return this.api.call(method, path, body).catch(() => undefined);
    });
    const isExpected = status < 300 || harmless.includes(status) || (tries > 1 && status === ifRepeated);
    if (!isExpected) this.findings.add(ANSWERS, `${method} ${path} answered ${status}: ${JSON.stringify(json)}`);
    return json;
  }
}
