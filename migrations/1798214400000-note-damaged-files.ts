import type { QueryRunner } from 'typeorm';
import { ForwardOnly } from './forward-only.js';

export class NoteDamagedFiles1798214400000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query('ALTER TABLE "library_files" ADD COLUMN "damage" text');
    await runner.query(
      `CREATE INDEX "ix_library_files_damaged" ON "library_files" ("manga_id") WHERE damage IS NOT NULL`,
    );
    // Some names were read as the wrong chapter. Without its fingerprint, each file is read again at its next scan.
    await runner.query(`UPDATE "library_files" SET "fingerprint" = ''`);
  }
}
