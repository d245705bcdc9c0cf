import { HttpClient } from '../../common/http/http-client.js';
import type { HttpRequest, Refusal } from '../../common/http/http-types.js';
import { messageOf } from '../../common/text/text.js';
import { Clock } from '../../common/time/clock.js';
import type { Settings } from '../../config/settings.js';
import { failed, type Finding, ok, warning } from './finding.js';
import { type Probe, probesFor } from './probes.js';

const MAX_WAIT_MS = 10_000;
const KEY_REFUSALS = [401, 403];

interface Answer {
  status: number;
  isWebPage: boolean;
}

export async function checkServices(settings: Settings): Promise<Finding[]> {
  const http = new HttpClient(settings, new Clock());
  const timeoutMs = Math.min(settings.fetchTimeoutMs, MAX_WAIT_MS);
  const findings = probesFor(settings).map(async (probe) => {
    try {
      return judge(probe, await ask(http, probe, timeoutMs));
    } catch (error) {
      return failed(probe.name, messageOf(error), `Start it, or correct ${probe.setting}.`);
    }
  });
  return Promise.all(findings).finally(() => http.onApplicationShutdown());
}

/** @throws if there is no answer at all. */
async function ask(http: HttpClient, { name, url, key, isSource }: Probe, timeoutMs: number): Promise<Answer> {
  let refusal: Refusal | undefined;
  const request: HttpRequest = {
    service: { key: name, name: url.host },
    url,
    reach: isSource ? 'source' : 'trusted',
    timeoutMs,
    headers: key?.headers,
    secrets: key && [key.value],
    followRedirects: false,
    // The error has no headers.
    explainRefusal(given, error) {
      refusal = given;
      return error;
    },
  };
  try {
    return await http.send(request, (reply) => Promise.resolve(toAnswer(reply)));
  } catch (error) {
    if (!refusal) throw error;
    return toAnswer(refusal);
  }
}

function toAnswer({ status, headers }: Pick<Refusal, 'status' | 'headers'>): Answer {
  return { status, isWebPage: headers['content-type']?.includes('html') ?? false };
}

function judge(probe: Probe, { status, isWebPage }: Answer): Finding {
  const { name, setting, url, key, expectsJson, ifNotFound, caveat } = probe;
  const answered = `${url.host} answered ${status}.`;
  if (KEY_REFUSALS.includes(status) && key) {
    return failed(name, `${url.host} refused the key (${status}).`, `Correct ${key.setting}.`);
  }
  if (KEY_REFUSALS.includes(status) && expectsJson) return failed(name, answered, 'Set its key.');
  if (status === 404 && ifNotFound) return failed(name, answered, ifNotFound);
  if (status === 429) return warning(name, answered, 'It is limiting requests. Try again later.');
  if (status >= 500) return failed(name, answered, `Look at its log, and check ${setting}.`);
  if (status >= 300 && status < 400) {
    return warning(name, `${url.host} redirects (${status}).`, `Set ${setting} to the address that it redirects to.`);
  }
  if (isWebPage && expectsJson) {
    const remedy = `Set ${setting} to the address of its API`;
    if (status < 300) return failed(name, `${url.host} answered with a web page.`, `${remedy}.`);
    return warning(
      name,
      `${url.host} answered ${status} with a web page.`,
      `${remedy}, unless a proxy made that page.`,
    );
  }
  return ok(name, [`${url.host} answers.`, caveat].filter(Boolean).join(' '));
}
