import { Field, oneOf } from '../../api/fields.js';

export class ImportQuery {
  @Field(oneOf(['add', 'update']), {
    description: "`update` also gives registered series their rows' settings. `add` unless given.",
  })
  mode?: 'add' | 'update';

  @Field(oneOf(['true', 'false']), { description: 'Say what would happen, and change nothing.' })
  dry_run?: 'true' | 'false';
}
