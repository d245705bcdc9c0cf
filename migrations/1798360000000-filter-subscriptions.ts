import type { QueryRunner } from 'typeorm';
import { TEXT } from './create-table.js';
import { ForwardOnly } from './forward-only.js';

export class FilterSubscriptions1798360000000 extends ForwardOnly {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`ALTER TABLE "subscriptions" ADD COLUMN "name" ${TEXT}`);
    await runner.query(`ALTER TABLE "subscriptions" ADD COLUMN "tags" ${TEXT} NOT NULL DEFAULT '[]'`);
    await runner.query(`ALTER TABLE "subscriptions" ADD COLUMN "manga_ids" ${TEXT} NOT NULL DEFAULT '[]'`);
  }
}
