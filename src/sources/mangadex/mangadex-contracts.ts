import { z } from 'zod';

const optionalText = z.string().nullish();
// An empty map arrives as an empty list.
const translations = z.record(z.string(), z.string()).catch({});
const relationships = z.array(
  z.object({
    id: z.string().optional(),
    type: z.string(),
    attributes: z.object({ name: z.string().optional(), fileName: z.string().optional() }).nullish().catch(null),
  }),
);

export const mangaContract = z.object({
  data: z.object({
    id: z.string(),
    attributes: z.object({
      title: translations,
      altTitles: z.array(translations).catch([]),
      description: translations,
      status: optionalText,
      year: z.number().nullish().catch(null),
      originalLanguage: optionalText,
      contentRating: optionalText,
      availableTranslatedLanguages: z.array(optionalText).catch([]),
      lastChapter: optionalText,
      links: translations,
      chapterNumbersResetOnNewVolume: z.boolean().catch(false),
      tags: z.array(z.object({ attributes: z.object({ name: translations, group: z.string() }) })).catch([]),
    }),
    relationships,
  }),
});

export const mangaListContract = z.object({ data: z.array(mangaContract.shape.data) });

export const feedContract = z.object({
  total: z.number(),
  data: z.array(
    z.object({
      id: z.guid(),
      attributes: z.object({
        chapter: optionalText,
        volume: optionalText,
        title: optionalText,
        translatedLanguage: optionalText,
        pages: z.number(),
        externalUrl: optionalText,
        isUnavailable: z.boolean().catch(false),
        publishAt: optionalText,
        readableAt: optionalText,
        createdAt: z.iso.datetime({ offset: true }),
      }),
      relationships,
    }),
  ),
});

/** Of a chapter, or of a reader's list. */
export const chapterContract = z.object({ data: z.object({ relationships }) });

export const imageServerContract = z.object({
  baseUrl: z.url({ protocol: /^https?$/ }),
  chapter: z.object({ hash: z.string(), data: z.array(z.string()) }),
});

export type Manga = z.infer<typeof mangaContract>['data'];
export type Feed = z.infer<typeof feedContract>;
export type FeedEntry = Feed['data'][number];
export type ImageServer = z.infer<typeof imageServerContract>;
