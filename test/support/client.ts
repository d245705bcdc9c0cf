// Talks to a running server over HTTP, whether it is in this process or in its own.
import { readLibrary } from './files.js';
import { API_KEY, until } from './world.js';

export class Client {
  url;
  /** The server's settings. */
  env;

  /** A text or Buffer is sent as it is, anything else as JSON. */
  async call(method, path, body = undefined, headers: any = { 'x-api-key': API_KEY }) {
    const isRaw = typeof body === 'string' || Buffer.isBuffer(body) || body === undefined;
    const response = await fetch(this.url + path, {
      method,
      headers: { ...(body !== undefined && { 'content-type': 'application/json' }), ...headers },
      body: isRaw ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const json = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : undefined;
    return { status: response.status, headers: response.headers, text, json, data: json?.data };
  }

  /** The reply's `data`. Throws unless the call succeeded. */
  async ok(method, path, body = undefined) {
    const { status, text, data } = await this.call(method, path, body);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text.slice(0, 300)}`);
    return data;
  }

  /** Gives the registry's id. */
  async register(body) {
    return (await this.ok('POST', '/manga', body)).id;
  }

  detail(id) {
    return this.ok('GET', `/manga/${id}`);
  }

  update(id, changes) {
    return this.ok('PUT', `/manga/${id}`, changes);
  }

  async chapters(id) {
    return (await this.ok('GET', `/manga/${id}/chapters?page_size=100`)).chapters;
  }

  async health() {
    return (await this.call('GET', '/health', undefined, {})).json.details;
  }

  setDomain(domain, delayMs, concurrency, rest = {}) {
    const limits = { delay_between_chapters_ms: delayMs, max_concurrent_chapters: concurrency, ...rest };
    return this.ok('PUT', `/domains/${domain}`, limits);
  }

  /** The series' detail, once it passes `test`. */
  waitFor(id, test, what = String(test)) {
    let series;
    return until(
      () => `${what}. The series is ${JSON.stringify(series, null, 1)}`,
      async () => test((series = await this.detail(id))) && series,
    );
  }

  /** The series' detail, once a scan has ended, no other is in line, and the series is in `status`. */
  waitForStatus(id, status = 'idle') {
    const hasNoScan = (series) => series.next_scan_at || !series.auto_sync_enabled || series.blocked;
    const isThere = (series) =>
      series.status === status && (series.last_scanned_at || series.last_error) && hasNoScan(series);
    return this.waitFor(id, isThere, `the status ${status}`);
  }

  /** Registers a series, and gives its detail once it is in `status`. */
  async sync(body, status = 'idle') {
    return this.waitForStatus(await this.register(body), status);
  }

  /** Forces a scan, and gives the detail once the series is in `status`. */
  async rescan(id, status = 'idle') {
    await this.ok('POST', `/manga/${id}/force-scan`);
    return this.waitForStatus(id, status);
  }

  /** Every CBZ of the folder library, by chapter number. */
  books() {
    return readLibrary(this.env.LIBRARY_PATH);
  }
}
