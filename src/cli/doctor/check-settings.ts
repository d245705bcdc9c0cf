import { StartupError } from '../../common/startup-error.js';
import { readEnvironment, type Variables } from '../../config/environment.js';
import { Settings } from '../../config/settings.js';
import { editDistance } from '../../manga/csv/edit-distance.js';
import { failed, type Finding, ok, warning } from './finding.js';

const NAME = 'Settings';
const MAX_TYPING_ERRORS = 3;
/** Docker Compose reads these from the same file. */
const COMPOSE_NAMES = ['PUBLISH_ADDRESS', 'POSTGRES_PASSWORD'];

/** There are no settings if any is bad. */
export function checkSettings({ hasAddedModules = false } = {}): { findings: Finding[]; settings?: Settings } {
  const knownNames = new Set(COMPOSE_NAMES);
  try {
    const settings = Settings.from(noting(readEnvironment(), knownNames));
    const warnings = [...unknownNames(knownNames, hasAddedModules), ...doubtsAbout(settings)];
    return { settings, findings: [ok(NAME, 'Every value is valid.'), ...warnings] };
  } catch (error) {
    if (!(error instanceof StartupError)) throw error;
    const remedy = 'Correct it in the environment or in .env. The other checks need valid settings.';
    return { findings: error.message.split('\n').map((problem) => failed(NAME, problem, remedy)) };
  }
}

/** Learns the settings' names from the reading itself, so that no second list has to be kept. */
function noting(environment: Variables, names: Set<string>): Variables {
  return new Proxy(environment, {
    get(target, name: string) {
      names.add(name);
      return target[name];
    },
  });
}

function unknownNames(knownNames: ReadonlySet<string>, hasAddedModules: boolean): Finding[] {
  const unknown = Object.keys(readEnvironment('.env', {})).filter((name) => !knownNames.has(name));
  return unknown.flatMap((name) => {
    const [nearest = ''] = [...knownNames].sort((a, b) => editDistance(name, a) - editDistance(name, b));
    const isTypo = editDistance(name, nearest) <= Math.min(MAX_TYPING_ERRORS, name.length / 4);
    // A team's modules have variables of their own.
    if (hasAddedModules && !isTypo) return [];
    const remedy = isTypo ? `Did you mean ${nearest}?` : 'Remove it, unless another program reads it.';
    return warning(NAME, `${name} in .env is not a setting, and has no effect.`, remedy);
  });
}

function doubtsAbout(settings: Settings): Finding[] {
  const { backendUrl, backendKeys, uploaderKeys, scraperUrls, apiUrl } = settings;
  if (!backendUrl) return [];
  const doubts: Finding[] = [];
  if (!/\/v1\/?$/.test(backendUrl)) {
    doubts.push(warning(NAME, 'BACKEND_API_URL does not end in /v1.', 'Add it, unless a proxy does.'));
  }
  if (backendKeys.length === 0) doubts.push(warning(NAME, 'The backend has no key.', 'Set BACKEND_API_KEY.'));
  if (uploaderKeys.length === 0) doubts.push(warning(NAME, 'The uploader has no key.', 'Set UPLOADER_API_KEY.'));
  if (scraperUrls.length === 0 && !apiUrl) {
    const message = 'The uploader fetches chapters from this server, and is given only its local address.';
    doubts.push(warning(NAME, message, 'Set API_URL to an address that the uploader can reach.'));
  }
  return doubts;
}
