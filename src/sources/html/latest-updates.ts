import { unlessUnchanged, type Validators } from '../../common/http/validators.js';
import { unchangedSince, type Update, type UpdatesPage, type UpdatesRequest } from '../updates.js';
import type { LatestRules } from './profiles/profile.js';
import { readField, readLinks } from './reading/fields.js';
import type { HtmlPage, Selected } from './reading/html-page.js';
import { DEFAULT_LINK } from './reading/list-page.js';
import { siteAddress } from './reading/template.js';
import type { SiteReader } from './site-reader.js';

interface State {
  /** Spares a series page after a restart. */
  profile: string;
  validators?: Validators;
}

/** Reads the list that a profile's `latest` section describes. */
export async function readLatestUpdates(reader: SiteReader, request: UpdatesRequest): Promise<UpdatesPage | null> {
  const state = request.state as State | undefined;
  const site = await reader.siteOf(request, state?.profile);
  const { latest: rules, name: profile } = site.profile;
  if (!rules) return null;
  const [number, link] = JSON.parse(request.page ?? '[1, null]') as [number, string | null];
  const template = number > 1 ? (rules.later_url ?? '') : rules.url;
  const url = link ? new URL(link) : siteAddress(template, request.seriesUrl, { page: `${number}` });
  const validators = number === 1 && state?.profile === profile ? state.validators : undefined;
  const page = await unlessUnchanged(validators, site.open({ url, what: 'the latest updates', validators }));
  if (!page) return unchangedSince(state);
  const { updates, nextUrl } = site.read(() => ({
    updates: page.select(rules.row).flatMap((row) => readUpdate(page, row, rules)),
    nextUrl: readLinks(page, rules.next_page)[0] ?? null,
  }));
  const next = nextUrl || rules.later_url ? JSON.stringify([number + 1, nextUrl]) : null;
  return { updates, next, state: { profile, validators: page.validators } satisfies State };
}

function readUpdate(page: HtmlPage, within: Selected, rules: LatestRules): Update[] {
  const [url] = readLinks(page, rules.link ?? DEFAULT_LINK, within);
  const mark = readField(page, rules.chapter, { within }).join('\n');
  return url ? [{ url: url.href, mark, title: readField(page, rules.title, { within })[0] }] : [];
}
