import { isDeepStrictEqual } from 'node:util';
import type { Validators } from '../../common/http/validators.js';
import { digestOf } from '../../common/text/digest.js';
import { isRelativeDate } from '../dates/read-date.js';
import type { ListMemo, ListRequest } from '../source.js';
import type { Profile } from './profiles/profile.js';
import type { ChapterRow } from './reading/list-page.js';

type KeptRow = Omit<ChapterRow, 'url'> & { url: string | null };

interface Stamp {
  /** The rows mean nothing under another profile, or another version of it. */
  profile: string;
  profileDigest: string;
  /** Of the series page, if that holds the whole list. */
  validators?: Validators;
  /** The list has been seen to change while they stayed the same. */
  distrustsValidators?: boolean;
  isNewestFirst: boolean;
}

/** A series' rows, as they were read. */
export interface ReadRows {
  rows: ChapterRow[];
  /** They took more than one page. */
  isPaged: boolean;
  /** Set if all of them are in the series page. */
  validators?: Validators;
}

/** What the last scan of a series knew of its list. It is kept only where it can spare something. */
export class KnownList {
  private readonly stamp?: Stamp;
  private readonly kept: KeptRow[];

  constructor(private readonly request: ListRequest) {
    this.stamp = request.memo?.stamp as Stamp | undefined;
    this.kept = (request.memo?.list ?? []) as KeptRow[];
  }

  get profileName(): string | undefined {
    return this.stamp?.profile;
  }

  get isNewestFirst(): boolean {
    return this.stamp?.isNewestFirst ?? false;
  }

  /** Empty unless they may stand in for rows that are not read. */
  rowsUnder(profile: Profile | undefined): ChapterRow[] {
    if (!this.request.isRoutine || !profile || this.stamp?.profileDigest !== digestOfProfile(profile)) return [];
    return this.kept.map((row) => ({ ...row, url: row.url === null ? null : new URL(row.url) }));
  }

  get validators(): Validators | undefined {
    return this.request.needsDetails || this.request.expectsNews ? undefined : this.stamp?.validators;
  }

  get distrustsValidators(): boolean {
    return this.stamp?.distrustsValidators ?? false;
  }

  memoOf(profile: Profile, { rows, isPaged, validators }: ReadRows, isNewestFirst: boolean): ListMemo | undefined {
    const list = rows.map(toKeptRow);
    const wereWrong =
      validators !== undefined &&
      isDeepStrictEqual(validators, this.stamp?.validators) &&
      !isDeepStrictEqual(
        list.map(({ url }) => url),
        this.kept.map(({ url }) => url),
      );
    const distrustsValidators = wereWrong || this.stamp?.distrustsValidators;
    if (!isPaged && !validators && !distrustsValidators) return undefined;
    const stamp: Stamp = {
      profile: profile.name,
      profileDigest: digestOfProfile(profile),
      ...(distrustsValidators ? { distrustsValidators } : { validators }),
      isNewestFirst,
    };
    return { stamp, list: isPaged || stamp.validators ? list : undefined };
  }
}

/** An age would make the memo differ at every scan, and its first reading has been recorded. */
function toKeptRow(row: ChapterRow): KeptRow {
  return { ...row, url: row.url?.href ?? null, dates: row.dates.filter((date) => !isRelativeDate(date)) };
}

function digestOfProfile(profile: Profile): string {
  return digestOf(JSON.stringify(profile));
}
