import { until } from '../support/world.js';

/** A sync job or a batch job, as its routes show it. */
export class Job {
  static async create(app, route, body) {
    return new Job(app, route, (await app.ok('POST', route, body)).id);
  }

  readonly path;

  constructor(
    private readonly app,
    route,
    readonly id,
  ) {
    this.path = `${route}/${id}`;
  }

  get() {
    return this.app.ok('GET', this.path);
  }

  retry() {
    return this.app.ok('POST', `${this.path}/retry`);
  }

  remove() {
    return this.app.ok('DELETE', this.path);
  }

  async exists() {
    return (await this.app.call('GET', this.path)).status !== 404;
  }

  waitFor(test, what = String(test)) {
    let job;
    return until(
      () => `${what}. The job is ${JSON.stringify(job, null, 1)}`,
      async () => test((job = await this.get())) && job,
    );
  }

  reaches(status) {
    return this.waitFor((job) => job.status === status, `the status ${status}`);
  }
}

export const syncJob = (app, body) => Job.create(app, '/sync-jobs', body);
export const batchJob = (app, body) => Job.create(app, '/jobs', body);

/** Tests that pick out one kind of batch call from `world.calls`. */
export const isBatch = {
  scrape: (call) => call.path === '/manga/batch-download',
  scrapePoll: (call) => call.path.startsWith('/manga/batch-download/status/'),
  upload: (call) => call.path === '/v1/upload/job',
  uploadPoll: (call) => call.path.startsWith('/v1/upload/job/'),
};
