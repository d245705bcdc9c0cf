import { Injectable } from '@nestjs/common';
import { lowest } from '../common/lists.js';
import { domainService, FinalError, imageHostService, type Service } from '../common/service-error.js';
import { AUTO_SOURCE, type Limits } from '../limits/domain-limits.js';
import type { WorkKind } from '../limits/hold.entity.js';
import type { Source } from './source.js';

type Choice = Pick<Limits, 'domain' | 'source'>;

/** Chooses the source for a domain: the one that its `source` setting names, else the best that recognises it. */
@Injectable()
export class Sources {
  private readonly all: Source[] = [];

  /** Call it from the source's constructor. */
  add(source: Source): void {
    this.all.push(source);
  }

  choices(): string[] {
    return [AUTO_SOURCE, ...this.all.flatMap((source) => source.choices())];
  }

  /** @throws FinalError if there is none. */
  for(choice: Choice): Source {
    const source = this.find(choice);
    if (source) return source;
    if (choice.source === AUTO_SOURCE) throw new FinalError(`No source can read ${choice.domain}.`);
    const known = this.choices().join(', ');
    throw new FinalError(`${choice.domain} is set to the source "${choice.source}", which is not one of ${known}.`);
  }

  servicesFor(choice: Choice, work: WorkKind): Service[] {
    const site = domainService(choice.domain);
    const services = this.find(choice)?.servicesFor(choice.domain, work) ?? [site];
    return work === 'scan'
      ? services
      : services.flatMap((one) => (one.key === site.key ? [one, imageHostService(choice.domain)] : one));
  }

  /** The best source that can search the domain itself, whichever reads its chapters. */
  findSearcher(domain: string): Source | undefined {
    const able = this.all.filter((source) => source.recognises(domain) && source.offersSearch(domain, AUTO_SOURCE));
    return lowest(able, ({ precedence }) => [-precedence]);
  }

  find({ domain, source: choice }: Choice): Source | undefined {
    if (choice !== AUTO_SOURCE) return this.all.find((source) => source.choices().includes(choice));
    const able = this.all.filter((source) => source.recognises(domain));
    return lowest(able, ({ precedence }) => [-precedence]);
  }
}
