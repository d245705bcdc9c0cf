import { z } from 'zod';
import { messageOf } from '../../../common/text/text.js';
import { domainOf, normaliseDomain, parseHttpUrl } from '../../../common/urls.js';
import { DATE_ORDERS } from '../../dates/numeric-date.js';
import { selectorProblem } from '../reading/parse-html.js';
import { PLACEHOLDER, type Profile } from './profile.js';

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
  label: listOf(text).optional(),
  value: selector.optional(),
  attribute: text.toLowerCase().optional(),
  own_text: z.boolean().optional(),
  pattern: textWithout(patternProblem).optional(),
});
const field = z.union([selector, fieldRule, z.array(z.union([selector, fieldRule])).min(1, 'is empty')]);
const selectors = z.union([selector, z.array(selector).min(1, 'is empty')]);

const listRequest = z
  .strictObject({
    when: selector.optional(),
    method: z
      .string()
      .toUpperCase()
      .pipe(z.enum(['GET', 'POST']))
      .optional(),
    url: textWithout((url) => (parseHttpUrl(url, 'https://comics.example/') ? null : 'is not an http(s) address')),
    form: z.record(z.string(), scalar).optional(),
    values: z.record(z.string(), field).optional(),
  })
  .superRefine(({ method, url, form, values = {} }, context) => {
    if (form && method === 'GET') {
      context.addIssue({ code: 'custom', path: ['form'], message: 'needs the method POST' });
    }
    const templates = [url, ...Object.values(form ?? {})].join(' ');
    for (const [, key = ''] of templates.matchAll(PLACEHOLDER)) {
      if (Object.hasOwn(values, key)) continue;
      context.addIssue({ code: 'custom', path: ['values', key], message: `is missing, and {${key}} needs it` });
    }
  });

const script = z.strictObject({
  after: text,
  mirrors: z.strictObject({ list: text, name: text.optional(), default: text.optional() }).optional(),
  images: text.optional(),
  protected: text.optional(),
});

/** A whole profile, after `extends` has been applied. */
export const profileSchema: z.ZodType<Profile> = z.strictObject({
  name,
  domains: listOf(domain).optional(),
  recognise: z.strictObject({ series: selector, chapter: selector }).optional(),
  series: z.strictObject({
    title: field,
    other_titles: field.optional(),
    description: field.optional(),
    status: field.optional(),
    authors: field.optional(),
    artists: field.optional(),
    genres: field.optional(),
    cover: field.optional(),
  }),
  chapters: z.strictObject({
    row: selectors,
    link: field.optional(),
    title: field.optional(),
    number: field.optional(),
    date: field.optional(),
    date_order: z.enum(DATE_ORDERS).optional(),
    locked: selector.optional(),
    empty: selector.optional(),
    order: z.enum(['newest_first', 'oldest_first']).optional(),
    next_page: field.optional(),
    numbered_pages: z.strictObject({ parameter: text, numbers: field }).optional(),
    requests: listOf(listRequest).optional(),
  }),
  pages: z
    .strictObject({
      images: selectors.optional(),
      attributes: listOf(text.toLowerCase()).optional(),
      script: script.optional(),
      query: z.record(z.string(), scalar).optional(),
      locked: selector.optional(),
      locked_if_empty: selector.optional(),
      encrypted: selector.optional(),
    })
    .refine((pages) => pages.images ?? pages.script, 'needs images or script'),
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

function patternProblem(pattern: string): string | null {
  try {
    new RegExp(pattern, 'i');
    return null;
  } catch (error) {
    return `is not a regular expression (${messageOf(error)})`;
  }
}
