import { CreateSchema1798156800000 } from './1798156800000-create-schema.js';
import { ShareFolderKeys1798185600000 } from './1798185600000-share-folder-keys.js';
import { NoteDamagedFiles1798214400000 } from './1798214400000-note-damaged-files.js';
import { AddReviews1798243200000 } from './1798243200000-add-reviews.js';
import { NoteOutages1798272000000 } from './1798272000000-note-outages.js';
import { AddWatches1798300800000 } from './1798300800000-add-watches.js';
import { AddTags1798329600000 } from './1798329600000-add-tags.js';
import { AddMatches1798335000000 } from './1798335000000-add-matches.js';
import { MeasureFiles1798340000000 } from './1798340000000-measure-files.js';
import { AddHistory1798350000000 } from './1798350000000-add-history.js';
import { FilterSubscriptions1798360000000 } from './1798360000000-filter-subscriptions.js';
import { SetAsideOlderTables1798156700000, TakeOverOlderData1798156900000 } from './older-worker.js';

/** A released migration is never edited. Change the schema by adding one, whose name ends in a later time. */
export const MIGRATIONS = [
  SetAsideOlderTables1798156700000,
  CreateSchema1798156800000,
  TakeOverOlderData1798156900000,
  ShareFolderKeys1798185600000,
  NoteDamagedFiles1798214400000,
  AddReviews1798243200000,
  NoteOutages1798272000000,
  AddWatches1798300800000,
  AddTags1798329600000,
  AddMatches1798335000000,
  MeasureFiles1798340000000,
  AddHistory1798350000000,
  FilterSubscriptions1798360000000,
];

/** Every version has this table, with a row for each series, so it tells our files from others. */
export const SIGNATURE_TABLE = 'manga_registry';
