import type { QueryRunner } from 'typeorm';
import { ForwardOnly } from './forward-only.js';

/** Two folders whose names differ only in punctuation have one key, and may belong to two series. */
export class ShareFolderKeys1798185600000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX "ix_library_folders_path_key"');
    await runner.query('CREATE INDEX "ix_library_folders_path_key" ON "library_folders" ("path_key")');
  }
}
