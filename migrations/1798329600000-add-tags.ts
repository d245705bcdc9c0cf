import type { QueryRunner } from 'typeorm';
import { searchKey } from '../src/common/text/text.js';
import { TEXT } from './create-table.js';
import { ForwardOnly } from './forward-only.js';

/** It also takes the accents and curly quotes out of the titles that the list is searched by. */
export class AddTags1798329600000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`ALTER TABLE "manga_registry" ADD COLUMN "tags" ${TEXT} NOT NULL DEFAULT '[]'`);
    await runner.query(`ALTER TABLE "manga_registry" ADD COLUMN "tag_keys" ${TEXT} NOT NULL DEFAULT ''`);

    const place = (index: number): string => runner.dataSource.driver.createParameter('', index);
    const rows = (await runner.query('SELECT id, title_key FROM manga_registry')) as {
      id: string;
      title_key: string;
    }[];
    for (const { id, title_key: key } of rows.filter((row) => searchKey(row.title_key) !== row.title_key)) {
      await runner.query(`UPDATE manga_registry SET title_key = ${place(0)} WHERE id = ${place(1)}`, [
        searchKey(key),
        id,
      ]);
    }
  }
}
