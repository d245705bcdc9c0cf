import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { readBytes } from '../../../common/http/http-body.js';
import { FinalError, ServiceError } from '../../../common/service-error.js';
import { decodeText } from '../../../common/text/decode-text.js';
import { Clock, HOUR_MS } from '../../../common/time/clock.js';
import { withinTimeLimit } from '../time-limit.js';
import { readRobotsRules, type RobotsRules } from './robots-rules.js';
import { SiteRequests, type Visit } from './site-requests.js';

const KEEP_MS = HOUR_MS;
const MAX_ORIGINS = 500;
/** RFC 9309 asks that at least 500 KiB be read. */
const MAX_BYTES = 512 * 1024;

export class DisallowedError extends FinalError {}

/** Obeys each origin's robots.txt, as RFC 9309 says. */
@Injectable()
export class Robots {
  private readonly known = new LRUCache<string, { allows: RobotsRules; readAtMs: number }>({ max: MAX_ORIGINS });

  constructor(
    private readonly requests: SiteRequests,
    private readonly clock: Clock,
  ) {}

  /** @throws DisallowedError if the URL is off limits; ServiceError if the rules cannot be had, which allows nothing. */
  async assertAllowed(visit: Visit, url: URL): Promise<void> {
    const allows = await this.rulesOf(visit, url.origin);
    if (withinTimeLimit(visit.site, () => allows(url))) return;
    throw new DisallowedError(`The robots.txt of ${url.host} does not allow ${url.pathname}${url.search}.`);
  }

  private async rulesOf(visit: Visit, origin: string): Promise<RobotsRules> {
    const kept = this.known.get(origin);
    if (kept && this.clock.elapsedMs() - kept.readAtMs < KEEP_MS) return kept.allows;
    const allows = readRobotsRules(origin, await this.download(visit, origin));
    this.known.set(origin, { allows, readAtMs: this.clock.elapsedMs() });
    return allows;
  }

  private async download(visit: Visit, origin: string): Promise<string> {
    try {
      const request = { url: new URL('/robots.txt', origin) };
      const bytes = await this.requests.send(visit, request, ({ body }) => readBytes(body, MAX_BYTES));
      // Half a line could be a wider rule than the whole.
      const end = bytes.length < MAX_BYTES ? bytes.length : bytes.lastIndexOf('\n', MAX_BYTES) + 1;
      return decodeText(bytes.subarray(0, end));
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      const { status = 0, fault, summary } = error.failure;
      const hasNoRules = status >= 400 && status < 500 && fault !== 'throttled';
      if (hasNoRules) return '';
      throw error.with({ summary: `${summary} when asked for robots.txt`, status: undefined });
    }
  }
}
