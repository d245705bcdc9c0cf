import { Injectable } from '@nestjs/common';
import { entriesOf } from '../../common/files/files.js';
import { lowest } from '../../common/lists.js';
import type { LibrarySeries } from '../library.js';
import { BookIndex, commonSeriesName } from './book-index.js';
import { FolderCatalogue } from './folder-catalogue.js';
import { readFolderName } from './folder-name.js';
import { LibraryRoot } from './library-root.js';
import { spellingKey, titleKey, YEAR_AT_END } from './names.js';
import { comicIdOf, isOfAnotherSeries, readOwnComicId } from './series-json.js';
import { compareSigns } from './title-signs.js';

/** A site may give the year in which it added a series, so only a folder that is much older is a namesake's. */
const MAX_YEARS_EARLIER = 10;

interface Match {
  path: string;
  /** Set if the name is the title only without this. */
  year: number | null;
  /** Lower is better. */
  score: number[];
}

/** Finds the folder in which another tool, or an earlier registration, has kept a series. */
@Injectable()
export class Adoption {
  constructor(
    private readonly root: LibraryRoot,
    private readonly index: BookIndex,
    private readonly catalogue: FolderCatalogue,
  ) {}

  /** The best of the folders that `isFree` allows. */
  async choose(series: LibrarySeries, isFree: (path: string) => Promise<boolean>): Promise<string | undefined> {
    const titles = [series.title, series.details?.title ?? series.title, ...(series.details?.otherTitles ?? [])];
    const matches: Match[] = [];
    for (const path of await this.catalogue.namedLike(titles)) {
      const match = (await isFree(path)) && (await this.match(series, titles, path));
      if (match) matches.push(match);
    }
    const best = lowest(matches, ({ score }) => score);
    // Years tell namesakes apart, so between two of them only the series' own year can choose.
    const isAmbiguous = matches.some(({ year }) => year !== null && year !== best?.year);
    return best?.year && isAmbiguous && best.year !== series.details?.year ? undefined : best?.path;
  }

  private async match(series: LibrarySeries, titles: readonly string[], path: string): Promise<Match | null> {
    const comicId = await readOwnComicId(this.root.resolve(path));
    if (comicId !== null && isOfAnotherSeries(comicId, series)) return null;
    if (comicId === comicIdOf(series)) return { path, year: null, score: [0] };

    const { whole, wholeKey, undated, undatedKey, year } = readFolderName(path);
    const keys = titles.map(titleKey);
    const isDated = !keys.includes(wholeKey);
    const [name, rank] = isDated ? [undated, keys.indexOf(undatedKey)] : [whole, keys.indexOf(wholeKey)];
    const title = titles[rank];
    if (title === undefined || (whole.startsWith('.') && !title.startsWith('.'))) return null;
    if (isDated && year !== null && (series.details?.year ?? year) - year > MAX_YEARS_EARLIER) return null;
    if (!(await this.hasSignsOf(title, name, path))) return null;

    const yearRank = isDated ? (year === series.details?.year ? 0 : 2) : 1;
    const isSpeltAlike = titles.map(spellingKey).includes(spellingKey(name));
    const size = (await entriesOf(this.root.resolve(path))).length;
    return { path, year: isDated ? year : null, score: [1, rank, yearRank, isSpeltAlike ? 0 : 1, -size] };
  }

  /** Neither the folder's name nor its files' `Series` may be a sequel's. The latter can vouch for a stripped name. */
  private async hasSignsOf(title: string, name: string, path: string): Promise<boolean> {
    const byName = compareSigns(name, title);
    if (byName === 'differs') return false;
    const books = await this.index.readAfresh({ mangaId: '', path, seriesName: title }, [title]);
    const stated = commonSeriesName(books)?.replace(YEAR_AT_END, '');
    const isComparable = stated !== undefined && titleKey(stated) === titleKey(title.replace(YEAR_AT_END, ''));
    return (isComparable ? compareSigns(stated, title.replace(YEAR_AT_END, '')) : byName) === 'same';
  }
}
