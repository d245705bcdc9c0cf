import { ApiProperty } from '@nestjs/swagger';
import { Field, trueOrFalse } from '../../api/fields.js';
import { ListOf } from '../../api/properties.js';
import * as fields from './series-fields.js';

export const MAX_RENAMES_LISTED = 1000;

export class FolderMove {
  @Field(fields.folder, { required: true, description: 'Where it is to be. Nothing may be there yet.' })
  folder!: string;
}

export class Renaming {
  @Field(trueOrFalse, { description: 'Say what would happen, and change nothing.' })
  dry_run?: boolean;
}

export class PathChange {
  @ApiProperty({ description: 'From the root of the library.' }) from!: string;
  @ApiProperty() to!: string;
}

export class RenameOutcome {
  @ApiProperty({ description: 'FILE_NAME_TEMPLATE.' }) template!: string;
  @ApiProperty() renamed!: number;
  @ListOf(PathChange, `The first ${MAX_RENAMES_LISTED} of them.`) files!: PathChange[];
  @ListOf(PathChange, `Up to ${MAX_RENAMES_LISTED} that keep their names, since another file has the new one.`)
  blocked!: PathChange[];
}
