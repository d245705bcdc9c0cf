import { badReply, type Service, type ServiceError } from '../../common/service-error.js';
import { domainOf } from '../../common/urls.js';
import type { ProfileTrace } from '../source.js';
import type { PageRequest, SiteClient } from './fetching/site-client.js';
import type { Visit } from './fetching/site-requests.js';
import type { Profile, ScriptSource } from './profiles/profile.js';
import type { HtmlPage } from './reading/html-page.js';
import { readScriptJson } from './reading/script-json.js';
import { matchesOf, type Section } from './reading/selector-matches.js';
import { withinTimeLimit } from './time-limit.js';

const NEXT_DATA: ScriptSource = { selector: 'script#__NEXT_DATA__' };
/** Of a long list or a paged reader, the first few pages tell all. */
const MAX_TRACED_PAGES = 3;

/** One visit to a site, seen through one profile. */
export class ProfiledSite {
  private readonly tracedPages = { series: 0, chapters: 0, pages: 0 };

  constructor(
    private readonly client: SiteClient,
    private readonly visit: Visit,
    readonly profile: Profile,
    private readonly seriesUrl: string,
    private readonly trace?: ProfileTrace,
  ) {}

  get service(): Service {
    return this.visit.site;
  }

  /** The profile's cookies are for the site itself, and not for its image hosts or whoever else it names. */
  extrasFor(url: URL): Pick<PageRequest, 'headers' | 'cookies'> {
    const { headers, cookies } = this.profile;
    const isOfSite = `.${domainOf(url)}`.endsWith(`.${domainOf(this.seriesUrl)}`);
    return { headers, cookies: isOfSite ? cookies : undefined };
  }

  async open(request: PageRequest): Promise<HtmlPage> {
    return this.adopt(await this.client.open(this.visit, { ...request, ...this.extrasFor(request.url) }));
  }

  /** Gives a page that was opened before its profile was known the JSON that the profile finds in it. */
  adopt(page: HtmlPage): HtmlPage {
    return page.withScriptData(() => {
      const found = (this.profile.data ?? [NEXT_DATA]).map((source) => readScriptJson(page, source));
      return found.find((data) => data !== undefined);
    });
  }

  /** Runs a step of reading within the time limit. */
  read<Result>(work: () => Result): Result {
    return withinTimeLimit(this.service, work);
  }

  /** Notes for a preview what a section's selectors match in the page. */
  note(section: Section, page: HtmlPage): void {
    if (!this.trace || this.tracedPages[section]++ >= MAX_TRACED_PAGES) return;
    this.trace.profile ??= this.profile.name;
    this.trace.matches.push(...this.read(() => matchesOf(page, this.profile, section)));
  }

  /** `what` names the page, as in "the chapter page". */
  unusable(page: HtmlPage, what: string, detail: string): ServiceError {
    return badReply(this.service, detail).with({ asked: { host: page.url.hostname, what } });
  }
}
