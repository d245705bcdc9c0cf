import type { Reader } from '../database/reader.js';
import { typedKey } from '../library/folder/names.js';
import type { Series, SyncService } from '../sync/index.js';

/**
 * The folders that series and earlier rows name, for the length of one request or batch of rows.
 * A folder is assigned only by a scan, so until then nothing else tells that two series want it.
 */
export class NamedFolders {
  private owners: Map<string, string> | undefined;

  constructor(private readonly sync: SyncService) {}

  /** Gives the problem if another series has named the folder. */
  async take(reader: Reader, { mangaId, folder }: Pick<Series, 'mangaId' | 'folder'>): Promise<string | undefined> {
    if (folder === null) return undefined;
    this.owners ??= new Map(
      (await this.sync.series.namedFolders(reader)).map((named) => [typedKey(named.folder), named.mangaId]),
    );
    const owner = this.owners.get(typedKey(folder)) ?? mangaId;
    if (owner !== mangaId) return `folder is named by an earlier row or another series, with the manga_id ${owner}.`;
    this.owners.set(typedKey(folder), mangaId);
    return undefined;
  }
}
