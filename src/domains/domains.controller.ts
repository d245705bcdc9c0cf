import { Body, Controller, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { PageQuery } from '../api/paging.js';
import { type KeyHolder, NeedsRole, SentBy } from '../api/roles.js';
import { TakesNoBody } from '../api/validation.js';
import { withoutToken } from './domain-settings.js';
import { DomainChanges, DomainPage, DomainPath, DomainView } from './domain.dto.js';
import { DomainsService } from './domains.service.js';

@ApiTags('Domains')
@Controller('domains')
export class DomainsController {
  constructor(private readonly domains: DomainsService) {}

  @Get()
  @NeedsRole('viewer')
  @Answers(200, DomainPage, 'List the domains that are in use or configured')
  async list(@Query() query: PageQuery, @SentBy() { role }: KeyHolder): Promise<Success<DomainPage>> {
    const page = await this.domains.list(query);
    return ok(role === 'admin' ? page : { ...page, domains: page.domains.map(withoutToken) });
  }

  @Get(':domain')
  @NeedsRole('viewer')
  @Answers(200, DomainView, "Show a domain's limits")
  async get(@Param() { domain }: DomainPath, @SentBy() { role }: KeyHolder): Promise<Success<DomainView>> {
    const view = await this.domains.get(domain);
    return ok(role === 'admin' ? view : withoutToken(view));
  }

  @Put(':domain')
  @NeedsRole('admin')
  @Answers(200, DomainView, "Set a domain's limits; they take effect at once")
  async put(
    @Param() { domain }: DomainPath,
    @Body() changes: DomainChanges,
    @SentBy() author: KeyHolder,
  ): Promise<Success<DomainView>> {
    return ok(await this.domains.put(domain, changes, author));
  }

  @Delete(':domain')
  @NeedsRole('admin')
  @TakesNoBody()
  @Answers(200, DomainView, 'Give a domain the default limits again')
  async remove(@Param() { domain }: DomainPath, @SentBy() author: KeyHolder): Promise<Success<DomainView>> {
    return ok(await this.domains.remove(domain, author));
  }
}
