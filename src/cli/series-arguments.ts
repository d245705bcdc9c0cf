import { MAX_CHAPTER_NUMBER } from '../chapter-numbers/ranges.js';
import { normaliseSeriesUrl } from '../common/urls.js';
import { decimal, language, oneOf } from '../config/setting-reader.js';
import type { NewSeries } from '../manga/dto/series-input.js';
import { EXTRAS, NUMBERINGS } from '../model/numbering.js';
import type { Arguments } from './command.js';
import { UsageError } from './exit-codes.js';
import { valueOf } from './parse-arguments.js';

/** The series that `URL... --from N --language L` names. All are checked before any is used. */
export function seriesFrom(args: Arguments): NewSeries[] {
  const options = {
    start_chapter: valueOf(args, 'from', decimal(0, MAX_CHAPTER_NUMBER)),
    language: valueOf(args, 'language', language),
    numbering: valueOf(args, 'numbering', oneOf(NUMBERINGS)),
    extras: valueOf(args, 'extras', oneOf(EXTRAS)),
    guard: args.switches.has('no-guard') ? false : undefined,
  };
  return args.operands.map((typed) => {
    const url = normaliseSeriesUrl(typed);
    if (!url) {
      throw new UsageError(
        `"${typed}" is not the http or https URL of a series.${/\s/.test(typed) ? ' Write a space as %20.' : ''}`,
      );
    }
    return { manga_url: url, ...options };
  });
}
