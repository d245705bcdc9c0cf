import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { distinct } from '../../common/lists.js';
import { oneLine } from '../../common/text/text.js';
import { normaliseSeriesUrl } from '../../common/urls.js';
import { BookIndex, commonSeriesName } from './book-index.js';
import { LibraryRoot } from './library-root.js';
import { nameKey, YEAR_AT_END } from './names.js';
import { readSeriesJson } from './series-json.js';

/** A few strays do not make a folder a mixture. */
const MAX_SHARE_OF_STRAYS = 0.2;

/** What a folder says of the series that it holds. */
export interface FolderEvidence {
  /** The most telling first. */
  names: string[];
  /** Of the series, of its chapters, or of its entry in a catalogue. */
  urls: string[];
  language?: string;
  lastChapter?: number;
  /** Its files name several series. */
  isMixed: boolean;
}

@Injectable()
export class FolderClues {
  constructor(
    private readonly root: LibraryRoot,
    private readonly index: BookIndex,
  ) {}

  of(path: string): Promise<FolderEvidence> {
    return this.root.read(async () => {
      const name = posix.basename(path);
      const books = await this.index.readAfresh({ mangaId: '', path, seriesName: name }, [name]);
      const described = await readSeriesJson(this.root.resolve(path));
      const stated = commonSeriesName(books);
      const keys = books.flatMap(({ seriesName }) => (seriesName ? keyOf(seriesName) : []));
      const strays = keys.filter((key) => key !== keyOf(stated ?? '')).length;
      const linked = books
        .filter(({ sourceUrl, seriesName }) => sourceUrl && (seriesName ?? stated) === stated)
        .sort((a, b) => (b.chapterNumber ?? 0) - (a.chapterNumber ?? 0));
      // `Web` may hold several addresses, with spaces or commas between them.
      const links = [linked[0], linked.at(-1)].flatMap((book) => book?.sourceUrl?.split(/[\s,]+(?=https?:)/) ?? []);
      const numbers = books.flatMap(({ chapterNumber }) => chapterNumber ?? []).sort((a, b) => a - b);
      return {
        names: distinct([stated, oneLine(described.name ?? '', 500), name].flatMap((one) => one || [])),
        urls: distinct(
          [described.url ?? '', ...links].flatMap((link) => (/^https?:/i.test(link) && normaliseSeriesUrl(link)) || []),
        ),
        language: described.language,
        // A stray file's number may be a year.
        lastChapter: numbers[Math.floor((numbers.length - 1) * 0.9)],
        isMixed: strays > keys.length * MAX_SHARE_OF_STRAYS,
      };
    });
  }
}

function keyOf(seriesName: string): string {
  return nameKey(seriesName.replace(YEAR_AT_END, ''));
}
