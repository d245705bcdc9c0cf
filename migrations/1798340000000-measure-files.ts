import type { QueryRunner } from 'typeorm';
import { NUMBER, TEXT } from './create-table.js';
import { ForwardOnly } from './forward-only.js';

/** The size of each file, what a volume holds, and where a folder is moving to. */
export class MeasureFiles1798340000000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`ALTER TABLE "library_files" ADD COLUMN "size_bytes" ${NUMBER}`);
    await runner.query(`ALTER TABLE "library_files" ADD COLUMN "holds" ${TEXT}`);
    await runner.query(`ALTER TABLE "library_folders" ADD COLUMN "moving_to" ${TEXT}`);
    await runner.query(
      'CREATE INDEX "ix_library_folders_moving" ON "library_folders" ("moving_to") WHERE moving_to IS NOT NULL',
    );

    // A fingerprint begins with the size. Folders of images are measured by their next scan.
    const find = runner.dataSource.options.type === 'postgres' ? 'strpos' : 'instr';
    await runner.query(`
      UPDATE library_files SET size_bytes = CAST(substr(fingerprint, 1, ${find}(fingerprint, ' ') - 1) AS ${NUMBER})
      WHERE is_image_folder = FALSE AND fingerprint LIKE '_% %'`);
  }
}
