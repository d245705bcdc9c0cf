import { ApiProperty } from '@nestjs/swagger';
import { Field, oneLineUpTo, oneOf } from '../api/fields.js';
import { Page } from '../api/paging.js';
import { ListOf, Time, TimeOrNull } from '../api/properties.js';
import { type Role, ROLES } from '../api/roles.js';

export class NewKey {
  @Field(oneLineUpTo(100), { required: true, description: 'The history shows it as the actor.' })
  name!: string;

  @Field(oneOf(ROLES), { required: true })
  role!: Role;
}

export class Identity {
  @ApiProperty() name!: string;
  @ApiProperty({ enum: ROLES }) role!: Role;
}

export class KeyView extends Identity {
  @ApiProperty() id!: string;
  @Time() created_at!: string;
  @TimeOrNull('To the minute.') last_used_at!: string | null;
}

export class CreatedKey extends KeyView {
  @ApiProperty({ description: 'Shown this once.' }) key!: string;
}

export class KeyPage extends Page {
  @ListOf(KeyView) keys!: KeyView[];
}
