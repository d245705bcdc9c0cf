import type { MigrationInterface, QueryRunner } from 'typeorm';

export abstract class ForwardOnly implements MigrationInterface {
  abstract up(runner: QueryRunner): Promise<void>;

  down(): Promise<void> {
    return Promise.reject(new Error('Migrations are not undone. Restore the backup that was made before this one.'));
  }
}
