import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { entriesOf } from '../../common/files/files.js';
import { lowest } from '../../common/lists.js';
import type { LibrarySeries } from '../library.js';
import { BookIndex, commonSeriesName } from './book-index.js';
import { LibraryRoot } from './library-root.js';
import { spellingKey, titleKey, YEAR_AT_END } from './names.js';
import { comicIdOf, isOfAnotherSeries, readOwnComicId } from './series-json.js';
import { compareSigns } from './title-signs.js';

/** A site may give the year in which it added a series, so only a folder that is much older is a namesake's. */
const MAX_YEARS_EARLIER = 10;
const COPY_AT_END = / \(\d+\)$/;

/** The ways in which a folder's name may be a title. */
interface FolderName {
  whole: string;
  wholeKey: string;
  undated: string;
  undatedKey: string;
  year: number | null;
  /** Without a copy's number, as in `Title (2)`. */
  unnumberedKey: string;
}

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
  /** Each new series is compared with every unclaimed folder, and reading their names would be most of that cost. */
  private readonly names = new Map<string, FolderName>();

  constructor(
    private readonly root: LibraryRoot,
    private readonly index: BookIndex,
  ) {}

  /** The best of the `paths` that `isFree` allows. */
  async choose(
    series: LibrarySeries,
    paths: readonly string[],
    isFree: (path: string) => Promise<boolean>,
  ): Promise<string | undefined> {
    const titles = [series.title, series.details?.title ?? series.title, ...(series.details?.otherTitles ?? [])];
    const keys = titles.map(titleKey);
    const matches: Match[] = [];
    for (const path of paths) {
      const { wholeKey, undatedKey, unnumberedKey } = this.nameOf(path);
      if (!keys.includes(wholeKey) && !keys.includes(undatedKey) && !keys.includes(unnumberedKey)) continue;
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

    const { whole, wholeKey, undated, undatedKey, year } = this.nameOf(path);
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

  private nameOf(path: string): FolderName {
    const known = this.names.get(path);
    if (known) return known;
    const whole = posix.basename(path);
    const undated = whole.replace(YEAR_AT_END, '') || whole;
    const name = {
      whole,
      wholeKey: titleKey(whole),
      undated,
      undatedKey: titleKey(undated),
      year: Number(YEAR_AT_END.exec(whole)?.[1]) || null,
      unnumberedKey: titleKey(whole.replace(COPY_AT_END, '')),
    };
    this.names.set(path, name);
    return name;
  }
}
