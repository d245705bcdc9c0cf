import { capitalise } from './text/text.js';

/** Something that work depends on, and that can be put on hold. */
export interface Service {
  /** The key of its hold. */
  key: string;
  /** As it stands in a sentence: "the uploader", "comics.example". */
  name: string;
}

export type Fault =
  /** Could not get through: no connection, 401, 502–504 or 520–524. Enough of these make an outage. */
  | 'unavailable'
  /** Like `unavailable`, but the work itself may be the cause, so it costs even a probe an attempt. */
  | 'timeout'
  /** Known to be down at first sight, such as a full disk. */
  | 'down'
  /** Asked us to slow down. */
  | 'throttled'
  /** Got through, and the answer was a refusal or not what the contract says. */
  | 'failed';

export interface ServiceFailure {
  service: Service;
  fault: Fault;
  /** Completes a sentence about the service: "answered 503". It holds no URL, title or key, as health shows it. */
  summary: string;
  /** The service's own words, or a remedy. */
  detail?: string;
  status?: number;
  retryAfterMs?: number;
  /** True if the request certainly had no effect. */
  hadNoEffect?: boolean;
  /** The service that passed this failure on, and might be its real cause. */
  relayedBy?: Service;
  /** No reply came: the connection was `refused`, or `cut` before one. */
  connection?: 'refused' | 'cut';
  /** For a refusal: another service that is down, if the same happens in several series. */
  suspect?: Service;
  /** Which of the service's hosts failed, and at what: "image 3 of 40". */
  asked?: { host: string; what: string };
}

export class ServiceError extends Error {
  constructor(
    readonly failure: ServiceFailure,
    options?: ErrorOptions,
  ) {
    super(withDetail(sentenceAbout(failure), failure.detail), options);
  }

  /** The same failure, seen differently by a caller that knows the service. */
  with(changes: Partial<ServiceFailure>): ServiceError {
    return new ServiceError({ ...this.failure, ...changes }, { cause: this });
  }
}

/** "The uploader answered 503." */
export function sentenceAbout(failure: ServiceFailure): string {
  return `${asSubject(subjectOf(failure))} ${failure.summary}.`;
}

/** A service's name as it opens a sentence. A domain stays in lower case. */
export function asSubject(name: string): string {
  return name.startsWith('the ') ? capitalise(name) : name;
}

/** Who failed, as a sentence names them. */
export function subjectOf({
  service,
  relayedBy,
  asked,
}: Pick<ServiceFailure, 'service' | 'relayedBy' | 'asked'>): string {
  if (relayedBy) return `${relayedBy.name}, asked for ${service.name},`;
  return asked ? `${asked.host}, asked for ${asked.what},` : service.name;
}

export function withDetail(sentence: string, detail: string | null | undefined): string {
  return detail ? `${sentence.slice(0, -1)}: ${detail}` : sentence;
}

/** Trying the same source again cannot help, as with a locked chapter, so no further attempt is made there. */
export class FinalError extends Error {}

/** The error for a reply that is not what the service's contract says. */
export function badReply(service: Service, detail: string): ServiceError {
  return new ServiceError({ service, fault: 'failed', summary: 'sent an unusable reply', detail });
}

const DOMAIN_KEY_PREFIX = 'domain:';

export function domainService(domain: string): Service {
  return { key: DOMAIN_KEY_PREFIX + domain, name: domain };
}

/** The part of a domain that hands out chapters. A hold on it lets the domain's scans go on. */
export function chapterQuotaService(domain: string): Service {
  return { key: `${DOMAIN_KEY_PREFIX}${domain}/chapters`, name: domain };
}

const IMAGES_KEY_ENDING = '/images';

/** Where a domain keeps its images, if elsewhere. A hold on it lets the domain's scans go on, which say nothing of it. */
export function imageHostService(domain: string, host = `the image host of ${domain}`): Service {
  return { key: DOMAIN_KEY_PREFIX + domain + IMAGES_KEY_ENDING, name: host };
}

/** The domain that a service is, or is a part of. */
export function domainOfKey(key: string): string | undefined {
  return isDomainKey(key) ? key.slice(DOMAIN_KEY_PREFIX.length).split('/')[0] : undefined;
}

export function isDomainKey(key: string): boolean {
  return key.startsWith(DOMAIN_KEY_PREFIX);
}

/** What a fetch is aborted with when the operator pauses. Its pages are kept. */
export class PausedError extends Error {}
