import { FinalError } from '../../common/service-error.js';
import type { Series } from '../store/series.entity.js';

/** A chapter's address was given for a series that is registered already, under its own. */
export class AlreadyRegisteredError extends FinalError {
  constructor(readonly series: Series) {
    const { seriesTitle, mangaUrl } = series;
    super(`The address is a chapter of "${seriesTitle}", which is already registered as ${mangaUrl}.`);
  }
}
