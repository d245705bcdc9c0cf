import { z } from 'zod';
import { messageOf } from '../../../common/text/text.js';
import { domainOf, normaliseDomain, parseHttpUrl } from '../../../common/urls.js';
import { DATE_ORDERS } from '../../dates/numeric-date.js';
import { pathProblem } from '../reading/json-path.js';
import { selectorProblem } from '../reading/parse-html.js';
import { cookieProblem, headerProblem } from './fixed-headers.js';
import { ADDRESS_PARTS, PLACEHOLDER, type Profile } from './profile.js';

/** The other values of a domain's `source` setting. */
const RESERVED_NAMES = ['auto', 'html', 'scraper', 'mangadex'];

const text = z.string().trim().min(1, 'is empty').max(1000, 'is over 1,000 characters');
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const selector = textWithout(selectorProblem);

const name = text
  .toLowerCase()
  .regex(/^[\p{L}\d][\p{L}\p{M}\d._-]{0,63}$/u, 'must be up to 64 letters, digits, full stops, hyphens or underscores')
  .refine((value) => !RESERVED_NAMES.includes(value), 'is the name of another source');

const domain = text.transform((typed, context) => {
  const url = parseHttpUrl(typed);
  const host = url ? domainOf(url) : normaliseDomain(typed);
  if (!host) context.addIssue('is not a host name such as comics.example');
  return host ?? z.NEVER;
});

const fieldRule = z.strictObject({
  selector: selector.optional(),
  from: z.enum(['url']).optional(),
  label: listOf(text).optional(),
  value: selector.optional(),
  attribute: text.toLowerCase().optional(),
  own_text: z.boolean().optional(),
  pattern: textWithout(patternProblem).optional(),
  template: textWithout((template) => templateProblem(template, (key) => /^(?:value|\d)$/.test(key))).optional(),
});
const field = z.union([selector, fieldRule, z.array(z.union([selector, fieldRule])).min(1, 'is empty')]);
const selectors = z.union([selector, z.array(selector).min(1, 'is empty')]);

const parameters = z.record(z.string(), scalar);

const request = z
  .strictObject({
    when: selector.optional(),
    always: z.boolean().optional(),
    method: z
      .string()
      .toUpperCase()
      .pipe(z.enum(['GET', 'POST']))
      .optional(),
    url: z.union([textWithout(addressProblem), fieldRule]),
    query: parameters.optional(),
    form: parameters.optional(),
    values: z.record(z.string(), field).optional(),
    html: textWithout(pathProblem).optional(),
  })
  .superRefine(({ method, url, query, form, values = {} }, context) => {
    if (form && method === 'GET') {
      context.addIssue({ code: 'custom', path: ['form'], message: 'needs the method POST' });
    }
    const templates = [
      typeof url === 'string' ? url : '',
      ...Object.values(query ?? {}),
      ...Object.values(form ?? {}),
    ].join(' ');
    for (const [, key = ''] of templates.matchAll(PLACEHOLDER)) {
      if (Object.hasOwn(values, key) || isAlwaysKnown(key)) continue;
      context.addIssue({ code: 'custom', path: ['values', key], message: `is missing, and {${key}} needs it` });
    }
  });

const scriptSource = z.strictObject({ selector: selector.optional(), after: text.optional() });
const namesScript = ({ selector, after }: z.infer<typeof scriptSource>): boolean => Boolean(selector ?? after);
const script = scriptSource
  .extend({
    mirrors: z.strictObject({ list: text, name: text.optional(), default: text.optional() }).optional(),
    images: text.optional(),
    protected: text.optional(),
  })
  .refine(namesScript, 'needs after or selector');

const paged = z
  .strictObject({
    when: selector.optional(),
    links: field.optional(),
    count: field.optional(),
    url: textWithout((url) =>
      url.includes('{page}') ? templateProblem(url, (key) => key === 'page') : 'needs {page}',
    ).optional(),
    next: field.optional(),
  })
  .refine(({ links, count, url, next }) => links ?? next ?? (count && url), 'needs links, next, or count and url');

/** A whole profile, after `extends` has been applied. */
export const profileSchema: z.ZodType<Profile> = z.strictObject({
  name,
  domains: listOf(domain).optional(),
  recognise: z.strictObject({ series: selector, chapter: selector, site: selector.optional() }).optional(),
  headers: recordWithout(headerProblem)
    .transform((headers) =>
      Object.fromEntries(Object.entries(headers).map(([key, value]) => [key.toLowerCase(), value])),
    )
    .optional(),
  cookies: recordWithout(cookieProblem).optional(),
  data: listOf(scriptSource.refine(namesScript, 'needs after or selector')).optional(),
  series: z.strictObject({
    request: request.optional(),
    title: field,
    other_titles: field.optional(),
    description: field.optional(),
    status: field.optional(),
    authors: field.optional(),
    artists: field.optional(),
    genres: field.optional(),
    cover: field.optional(),
    year: field.optional(),
  }),
  chapters: z.strictObject({
    row: selectors,
    only: selector.optional(),
    link: field.optional(),
    title: field.optional(),
    number: field.optional(),
    volume: field.optional(),
    heading: selector.optional(),
    language: field.optional(),
    groups: field.optional(),
    date: field.optional(),
    date_order: z.enum(DATE_ORDERS).optional(),
    locked: selector.optional(),
    empty: selector.optional(),
    order: z.enum(['newest_first', 'oldest_first']).optional(),
    next_page: field.optional(),
    numbered_pages: z.strictObject({ parameter: text, numbers: field }).optional(),
    offset: z.strictObject({ parameter: text, first: z.int().min(0).optional() }).optional(),
    total: field.optional(),
    requests: listOf(request).optional(),
  }),
  pages: z
    .strictObject({
      images: selectors.optional(),
      address: field.optional(),
      boxes: selector.optional(),
      attributes: listOf(text.toLowerCase()).optional(),
      script: z.union([script, z.array(script)]).optional(),
      requests: listOf(request).optional(),
      paged: paged.optional(),
      query: parameters.optional(),
      locked: selector.optional(),
      locked_if_empty: selector.optional(),
      encrypted: selector.optional(),
      series_link: field.optional(),
    })
    .refine((pages) => pages.images ?? pages.script, 'needs images or script'),
  latest: z
    .strictObject({
      url: textWithout((url) => siteUrlProblem(url, [])),
      later_url: textWithout((url) =>
        url.includes('{page}') ? siteUrlProblem(url, ['page']) : 'needs {page}',
      ).optional(),
      next_page: field.optional(),
      row: selectors,
      link: field.optional(),
      title: field.optional(),
      chapter: field.optional(),
    })
    .optional(),
  search: z
    .strictObject({
      url: textWithout((url) => (url.includes('{title}') ? siteUrlProblem(url, ['title']) : 'needs {title}')),
      row: selectors,
      link: field.optional(),
      title: field,
      cover: field.optional(),
      chapter: field.optional(),
      next_page: field.optional(),
    })
    .optional(),
});

/** One item may stand without a list around it. */
function listOf<Item>(item: z.ZodType<Item>): z.ZodType<Item[]> {
  return z.preprocess((value): unknown => (Array.isArray(value) ? value : [value]), z.array(item));
}

function textWithout(problemOf: (value: string) => string | null): z.ZodString {
  return text.superRefine((value, context) => {
    const problem = problemOf(value);
    if (problem) context.addIssue(problem);
  });
}

function recordWithout(problemOf: (key: string, value: string) => string | null): z.ZodType<Record<string, string>> {
  return parameters.superRefine((record, context) => {
    for (const [key, value] of Object.entries(record)) {
      const message = problemOf(key, value);
      if (message) context.addIssue({ code: 'custom', path: [key], message });
    }
  });
}

function addressProblem(url: string): string | null {
  return parseHttpUrl(url, 'https://comics.example/') ? null : 'is not an http(s) address';
}

function templateProblem(template: string, isKnown: (key: string) => boolean): string | null {
  const keys = Array.from(template.matchAll(PLACEHOLDER), ([, key = '']) => key);
  const unknown = keys.find((key) => !isKnown(key) && !isAlwaysKnown(key));
  return unknown === undefined ? null : `has {${unknown}}, which stands for nothing`;
}

function siteUrlProblem(url: string, alsoKnown: readonly string[]): string | null {
  const unknown = [...url.matchAll(PLACEHOLDER)].find(([, key = '']) => !['folder', ...alsoKnown].includes(key));
  return unknown ? `has ${unknown[0]}, which stands for nothing` : addressProblem(url);
}

function isAlwaysKnown(placeholder: string): boolean {
  return ADDRESS_PARTS.includes(placeholder) || pathProblem(placeholder) === null;
}

function patternProblem(pattern: string): string | null {
  try {
    new RegExp(pattern, 'i');
    return null;
  } catch (error) {
    return `is not a regular expression (${messageOf(error)})`;
  }
}
