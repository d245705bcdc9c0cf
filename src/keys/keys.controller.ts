import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { PageQuery } from '../api/paging.js';
import { Removed } from '../api/properties.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { CreatedKey, Identity, KeyPage, NewKey } from './key.dto.js';
import { KeysService } from './keys.service.js';

@ApiTags('Keys')
@Controller()
export class KeysController {
  constructor(private readonly keys: KeysService) {}

  @Post('keys')
  @NeedsRole('admin')
  @Answers(201, CreatedKey, 'Make a key; it is shown this once')
  async create(@Body() input: NewKey, @SentBy() author: KeyHolder): Promise<Success<CreatedKey>> {
    return ok(await this.keys.create(input, author));
  }

  @Get('keys')
  @NeedsRole('admin')
  @Answers(200, KeyPage, 'List the keys, with their last use')
  async list(@Query() query: PageQuery): Promise<Success<KeyPage>> {
    return ok(await this.keys.list(query));
  }

  @Delete('keys/:id')
  @NeedsRole('admin')
  @TakesNoBody()
  @Answers(200, Removed, 'Revoke a key, and close its event streams')
  async revoke(@Param('id') id: string, @SentBy() author: KeyHolder): Promise<Success<Removed>> {
    await this.keys.revoke(id, author);
    return ok({ id });
  }

  @Get('me')
  @NeedsRole('metrics')
  @Answers(200, Identity, "Show the name and role of this request's key")
  me(@SentBy() { actor, role }: KeyHolder): Success<Identity> {
    return ok({ name: actor, role });
  }
}
