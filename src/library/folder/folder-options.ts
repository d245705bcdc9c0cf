import { Injectable } from '@nestjs/common';
import type { Reader } from '../../database/reader.js';

export interface NamedFolder {
  mangaId: string;
  folder: string;
}

export interface OptionStore {
  /** Undefined for a series that is not registered. */
  of(reader: Reader, mangaId: string): Promise<string | null | undefined>;
  all(reader: Reader): Promise<NamedFolder[]>;
}

/** The series' `folder` options as they are now. A series has the folder that it names only from its next scan. */
@Injectable()
export class FolderOptions {
  /** The registry sets it, from a constructor. */
  store: OptionStore = { of: () => Promise.resolve(undefined), all: () => Promise.resolve([]) };
}
