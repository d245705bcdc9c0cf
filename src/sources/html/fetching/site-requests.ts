import { Injectable } from '@nestjs/common';
import { HttpClient } from '../../../common/http/http-client.js';
import { blameFor } from '../../../common/http/http-errors.js';
import type { HttpReply, HttpRequest } from '../../../common/http/http-types.js';
import { type Service, subjectOf } from '../../../common/service-error.js';
import { Settings } from '../../../config/settings.js';
import { perSecond, RequestRates } from '../../../limits/request-rates.js';
import { assertNoChallenge, explainBarrier } from './barriers.js';

/** One piece of work on a site. All its requests count against that site, wherever they lead. */
export interface Visit {
  site: Service;
  signal: AbortSignal;
  /** Waits until there is room in memory to parse a page of this size. */
  makeRoom?: (bytes: number) => Promise<void>;
}

export type SiteRequest = Pick<
  HttpRequest,
  'url' | 'what' | 'method' | 'headers' | 'cookies' | 'body' | 'beforeRedirect'
>;

/** Sends a request for a document: at the site's pace, to public addresses only, and stopping at any barrier. */
@Injectable()
export class SiteRequests {
  constructor(
    private readonly http: HttpClient,
    private readonly rates: RequestRates,
    private readonly settings: Settings,
  ) {}

  async send<Result>(visit: Visit, request: SiteRequest, read: (reply: HttpReply) => Promise<Result>): Promise<Result> {
    await this.takeTurn(visit);
    const guarded: HttpRequest = {
      ...request,
      service: visit.site,
      signal: visit.signal,
      reach: 'public',
      timeoutMs: this.settings.fetchTimeoutMs,
      explainRefusal: explainBarrier,
      beforeRedirect: async (url) => {
        await request.beforeRedirect?.(url);
        await this.takeTurn(visit);
      },
    };
    return this.http.send(guarded, (reply) => {
      assertNoChallenge(subjectOf(blameFor(guarded, reply.url)), reply.headers);
      return read(reply);
    });
  }

  private takeTurn({ site, signal }: Visit): Promise<void> {
    return this.rates.take(site.key, perSecond(this.settings.sourceRequestsPerSecond), signal);
  }
}
