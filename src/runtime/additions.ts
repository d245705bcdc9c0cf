import type { ModuleMetadata } from '@nestjs/common';
import type { MigrationClass } from '../database/migrations.js';
import type { EntityClass } from '../database/reader.js';

/** What a team adds to the product. */
export interface Additions {
  /** Nest modules. */
  imports?: ModuleMetadata['imports'];
  /** TypeORM entities, which `Database` then knows. */
  entities?: EntityClass<object>[];
  /** TypeORM migrations. They run at each start, after ours. */
  migrations?: MigrationClass[];
}

/** Provided while the `sync` command runs, which writes to a folder and tells no listener, whatever is added. */
export const ONE_OFF_RUN = Symbol('one-off run');
