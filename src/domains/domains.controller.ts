import { Body, Controller, Delete, Get, Param, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Answers, ok, type Success } from '../api/envelope.js';
import { PageQuery } from '../api/paging.js';
import { TakesNoBody } from '../api/validation.js';
import { DomainChanges, DomainPage, DomainPath, DomainView } from './domain.dto.js';
import { DomainsService } from './domains.service.js';

@ApiTags('Domains')
@Controller('domains')
export class DomainsController {
  constructor(private readonly domains: DomainsService) {}

  @Get()
  @Answers(200, DomainPage, 'List the domains that are in use or configured')
  async list(@Query() query: PageQuery): Promise<Success<DomainPage>> {
    return ok(await this.domains.list(query));
  }

  @Get(':domain')
  @Answers(200, DomainView, "Show a domain's limits")
  async get(@Param() { domain }: DomainPath): Promise<Success<DomainView>> {
    return ok(await this.domains.get(domain));
  }

  @Put(':domain')
  @Answers(200, DomainView, "Set a domain's limits; they take effect at once")
  async put(@Param() { domain }: DomainPath, @Body() changes: DomainChanges): Promise<Success<DomainView>> {
    return ok(await this.domains.put(domain, changes));
  }

  @Delete(':domain')
  @TakesNoBody()
  @Answers(200, DomainView, 'Give a domain the default limits again')
  async remove(@Param() { domain }: DomainPath): Promise<Success<DomainView>> {
    return ok(await this.domains.remove(domain));
  }
}
