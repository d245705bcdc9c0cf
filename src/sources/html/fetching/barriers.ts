import type { IncomingHttpHeaders } from 'node:http';
import type { Refusal } from '../../../common/http/http-types.js';
import { FinalError, type Service, type ServiceError, subjectOf } from '../../../common/service-error.js';

const CHALLENGE_STATUSES = [403, 503];
const CHALLENGE_TITLE = /<title[^<>]*>\s*Just a moment/i;
const LOGIN_PATH = /^\/(?:(?:accounts?|auth|users?|members?)\/)?(?:wp-)?(?:log|sign)[-_]?in(?:\.\w+|\/)?$/i;

/** `who` opens the error's sentence. */
export function assertNoChallenge(who: string, headers: IncomingHttpHeaders): void {
  if (isMarkedAsChallenge(headers)) throw challengeError(who);
}

export function assertNoLogin(site: Service, redirectTarget: URL): void {
  if (LOGIN_PATH.test(redirectTarget.pathname)) throw loginError(site);
}

export function loginError(site: Service): FinalError {
  return new FinalError(`${site.name} asks for a login, which is not supported.`);
}

/**
 * Names the barrier behind a refusal.
 * @throws FinalError for a challenge or paywall, as the same request would only meet it again.
 */
export function explainBarrier({ status, headers, text }: Refusal, error: ServiceError): ServiceError {
  const [who, fault] = [subjectOf(error.failure), error.failure.fault];
  const isChallenge =
    isMarkedAsChallenge(headers) || (CHALLENGE_STATUSES.includes(status) && CHALLENGE_TITLE.test(text));
  // A request to slow down puts the whole domain on hold, whatever page comes with it.
  if (isChallenge && fault === 'throttled') return error.with({ summary: `answered ${status} with a bot challenge` });
  if (isChallenge) throw challengeError(who);
  if (status === 402) throw new FinalError(`${who} has a paywall here (402).`);
  return status === 401 ? error.with({ summary: 'asks for a login (401)' }) : error;
}

function isMarkedAsChallenge(headers: IncomingHttpHeaders): boolean {
  return String(headers['cf-mitigated']).toLowerCase() === 'challenge';
}

function challengeError(who: string): FinalError {
  return new FinalError(`${who} answered with a bot challenge, so it does not want programs. Use another source.`);
}
