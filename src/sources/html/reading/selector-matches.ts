import { oneLine } from '../../../common/text/text.js';
import type { SelectorMatch } from '../../source.js';
import type { Field, FieldRule, Profile, RequestRule } from '../profiles/profile.js';
import { type FieldOptions, linkOf, readField, rulesOf } from './fields.js';
import type { HtmlPage, Selected } from './html-page.js';
import { imageUrlOf } from './image-url.js';
import { JsonNode } from './json-path.js';
import { DEFAULT_LINK, DEFAULT_TITLE } from './list-page.js';
import { textOf } from './node-text.js';
import { readScriptImages } from './script-images.js';

export type Section = 'series' | 'chapters' | 'pages';

const SAMPLE_LENGTH = 200;
/** Enough to see that a rule works, without reading a long list once for every rule. */
const MAX_ROWS_TRIED = 200;

type Match = Omit<SelectorMatch, 'url'>;

/** What each selector of one section of a profile finds in a page. It decides nothing. */
export function matchesOf(page: HtmlPage, profile: Profile, section: Section): SelectorMatch[] {
  const finder = new MatchFinder(page, profile);
  return finder[section]().map((match) => ({ ...match, field: `${section}.${match.field}`, url: page.url.href }));
}

class MatchFinder {
  constructor(
    private readonly page: HtmlPage,
    private readonly profile: Profile,
  ) {}

  series(): Match[] {
    const { cover, request: _, ...texts } = this.profile.series;
    return [...this.values(texts), ...this.values({ cover }, { read: (node) => this.addressOf(node) })];
  }

  chapters(): Match[] {
    const { row, link = DEFAULT_LINK, title = DEFAULT_TITLE, ...rules } = this.profile.chapters;
    const { number, volume, language, groups, date, locked, only, empty, next_page, numbered_pages, total } = rules;
    const rows = this.page.select(row).slice(0, MAX_ROWS_TRIED);
    return [
      ...this.elements({ row }),
      ...(rows.length > 0 ? this.values({ link }, { read: linkOf }, rows) : []),
      ...(rows.length > 0 ? this.values({ title, number, volume, language, groups, date }, {}, rows) : []),
      ...this.marks({ locked, only }, rows[0] instanceof JsonNode ? rows : undefined),
      ...this.marks({ empty }),
      ...this.values({ next_page }, { read: linkOf }),
      ...this.values({ total, 'numbered_pages.numbers': numbered_pages?.numbers }),
      ...this.requests(rules.requests),
    ];
  }

  pages(): Match[] {
    const { images, address, boxes, script = [], locked, locked_if_empty, encrypted, ...rules } = this.profile.pages;
    const scripts = [script].flat().map((rule) => {
      const { urls } = readScriptImages(this.page, rule);
      return toMatch('script', [rule.selector, rule.after].filter(Boolean).join(' '), urls.length, urls[0]?.href);
    });
    return [
      ...this.elements({ images, boxes }),
      ...this.values({ address }, {}, this.page.select(images ?? []).slice(0, MAX_ROWS_TRIED)),
      ...scripts,
      ...this.marks({ locked, locked_if_empty, encrypted }),
      ...this.values({ 'paged.links': rules.paged?.links, 'paged.next': rules.paged?.next }, { read: linkOf }),
      ...this.values({ 'paged.count': rules.paged?.count }),
      ...this.requests(rules.requests),
    ];
  }

  private requests(rules: readonly RequestRule[] = []): Match[] {
    if (this.page.shownIn) return [];
    return rules.flatMap(({ when, url, values = {} }, index) => {
      const fields = { ...(typeof url !== 'string' && { url }), ...values };
      const matches = [...this.marks({ when }), ...this.values(fields)];
      return matches.map((match) => ({ ...match, field: `requests.${index}.${match.field}` }));
    });
  }

  /** In rows, the count is of the rows in which the rule finds something. */
  private values(fields: Record<string, Field | undefined>, options: FieldOptions = {}, rows?: Selected[]): Match[] {
    return Object.entries(fields).flatMap(([name, field]) =>
      rulesOf(field).map((rule) => {
        const read = (within?: Selected): string[] => readField(this.page, rule, { ...options, within });
        const found = rows ? rows.flatMap((row) => read(row).slice(0, 1)) : read();
        return toMatch(name, describe(rule), found.length, found[0]);
      }),
    );
  }

  private elements(fields: Record<string, string | string[] | undefined>): Match[] {
    return Object.entries(fields).flatMap(([name, selectors = []]) =>
      [selectors].flat().map((selector) => {
        const found = this.page.select(selector);
        return toMatch(name, selector, found.length, found[0] && this.sampleOf(found[0]));
      }),
    );
  }

  private marks(fields: Record<string, string | undefined>, rows?: Selected[]): Match[] {
    if (!rows) return this.elements(fields);
    return Object.entries(fields).flatMap(([name, selector]) =>
      selector === undefined ? [] : toMatch(name, selector, rows.filter((row) => this.page.has(selector, row)).length),
    );
  }

  private sampleOf(node: Selected): string | undefined {
    if (node instanceof JsonNode) return node.text ?? JSON.stringify(node.value);
    return textOf(node) || this.addressOf(node);
  }

  private addressOf(node: Exclude<Selected, JsonNode>): string | undefined {
    return imageUrlOf(this.page, node, this.profile.pages.attributes)?.href;
  }
}

function toMatch(field: string, selector: string, count: number, sample?: string): Match {
  return { field, selector, count, sample: oneLine(sample ?? '', SAMPLE_LENGTH) || null };
}

function describe({ selector, from, label, value, attribute, own_text, pattern, template }: FieldRule): string {
  const labels = label && `labelled ${label[0] ?? ''}${label.length > 1 ? '…' : ''}`;
  const steps = [
    selector ?? from,
    labels,
    value,
    attribute && `@${attribute}`,
    own_text && 'own text',
    pattern,
    template,
  ];
  return steps.filter(Boolean).join(' → ') || 'its text';
}
