import { stat } from 'node:fs/promises';
import { Injectable } from '@nestjs/common';
import { entriesOf, makeFolder, unlessAbsent } from '../../common/files/files.js';
import { inSteps } from '../../common/in-steps.js';
import { distinct } from '../../common/lists.js';
import { Clock, MINUTE_MS } from '../../common/time/clock.js';
import { Database } from '../../database/database.js';
import { readFolderName } from './folder-name.js';
import { FolderWalk, type Walk } from './folder-walk.js';
import { folderRepository } from './folder.repository.js';
import { LibraryRoot } from './library-root.js';
import { nameKey, titleKey, typedKey } from './names.js';

/** A catalogue is used for this many times as long as it took to make, so a small library's is always fresh. */
const LIFE_FACTOR = 50;
const MAX_LIFE_MS = 5 * MINUTE_MS;
const MAX_SHELVES_CHECKED = 20;

interface Catalogue {
  /** Series' folders, claimed or not, by each key that their names have. */
  byTitleKey: Map<string, string[]>;
  /** All that lies in the root. */
  byNameKey: Map<string, string[]>;
  /** When the root and the largest folders of series were last changed. */
  changedAt: Map<string, number | undefined>;
  goodUntilMs: number;
}

/** Finds folders by name, without reading the whole library for each new series. Use it within a call to the library. */
@Injectable()
export class FolderCatalogue {
  private catalogue?: Catalogue;

  constructor(
    private readonly database: Database,
    private readonly root: LibraryRoot,
    private readonly folderWalk: FolderWalk,
    private readonly clock: Clock,
  ) {}

  /** `named` count as claimed too, however they are typed. */
  async unclaimed(named: readonly string[] = []): Promise<string[]> {
    const [assigned, keys] = [new Set(await folderRepository.paths(this.database.read)), new Set(named.map(typedKey))];
    return (await this.folderWalk.walk({ has: (path) => assigned.has(path) || keys.has(typedKey(path)) })).unclaimed;
  }

  /** The series' folders whose names may be one of these titles. */
  async namedLike(titles: readonly string[]): Promise<string[]> {
    const { byTitleKey } = await this.current();
    return distinct(titles.flatMap((title) => byTitleKey.get(titleKey(title)) ?? [])).sort();
  }

  /** The files and folders in the root that have the same `nameKey`. */
  async inRootLike(name: string): Promise<string[]> {
    return (await this.current()).byNameKey.get(nameKey(name)) ?? [];
  }

  /** Makes a series' folder. Unlike anyone else's, this change does not outdate the catalogue. */
  async make(path: string): Promise<void> {
    if (await this.root.has(path)) return;
    const [{ catalogue }, before] = [this, await this.changedAt('')];
    await makeFolder(this.root.resolve(path));
    if (!catalogue || path.includes('/')) return;
    addFolder(catalogue, path);
    addTo(catalogue.byNameKey, nameKey(path), path);
    if (catalogue.changedAt.get('') === before) catalogue.changedAt.set('', await this.changedAt(''));
  }

  private async current(): Promise<Catalogue> {
    if (this.catalogue && (await this.isCurrent(this.catalogue))) return this.catalogue;
    return (this.catalogue = await this.read());
  }

  private async isCurrent({ changedAt, goodUntilMs }: Catalogue): Promise<boolean> {
    if (this.clock.elapsedMs() > goodUntilMs) return false;
    for (const [path, time] of changedAt) {
      if ((await this.changedAt(path)) !== time) return false;
    }
    return true;
  }

  private async read(): Promise<Catalogue> {
    const startedMs = this.clock.elapsedMs();
    const changedAt = new Map([['', await this.changedAt('')]]);
    const catalogue: Catalogue = { byTitleKey: new Map(), byNameKey: new Map(), changedAt, goodUntilMs: 0 };
    const { unclaimed, claimed, shelves } = await this.walk();
    const largest = [...shelves]
      .filter(([path]) => path !== '')
      .sort(([, a], [, b]) => b - a)
      .slice(0, MAX_SHELVES_CHECKED);
    for (const [path] of largest) changedAt.set(path, await this.changedAt(path));
    // One that is claimed now may be free at the next look.
    await inSteps([...unclaimed, ...claimed], (path) => addFolder(catalogue, path));
    await inSteps(await entriesOf(this.root.path), ({ name }) => addTo(catalogue.byNameKey, nameKey(name), name));
    const endedMs = this.clock.elapsedMs();
    return { ...catalogue, goodUntilMs: endedMs + Math.min(LIFE_FACTOR * (endedMs - startedMs), MAX_LIFE_MS) };
  }

  private async walk(): Promise<Walk> {
    return this.folderWalk.walk(new Set(await folderRepository.paths(this.database.read)));
  }

  private async changedAt(path: string): Promise<number | undefined> {
    return (await unlessAbsent(stat(this.root.resolve(path)), null))?.mtimeMs;
  }
}

function addFolder({ byTitleKey }: Catalogue, path: string): void {
  const { wholeKey, undatedKey, unnumberedKey } = readFolderName(path);
  for (const key of distinct([wholeKey, undatedKey, unnumberedKey])) addTo(byTitleKey, key, path);
}

function addTo(index: Map<string, string[]>, key: string, value: string): void {
  index.set(key, [...(index.get(key) ?? []), value]);
}
