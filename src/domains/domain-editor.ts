import { BadRequestException, Injectable } from '@nestjs/common';
import { domainOf } from '../common/urls.js';
import { Database } from '../database/database.js';
import type { Transaction } from '../database/transaction.js';
import { WriteScope } from '../database/write-scope.js';
import type { Author } from '../history/author.js';
import { assertUnchangedSince, type Difference, differenceOf, listNames } from '../history/difference.js';
import { History } from '../history/history.js';
import { DomainLimits } from '../limits/domain-limits.js';
import { Sources } from '../sources/sources.js';
import { watchRepository, watchScope } from '../watch/watch.repository.js';
import { Watches } from '../watch/watches.js';
import { type DomainSettings, settingsOf, withoutToken } from './domain-settings.js';
import type { DomainChanges } from './domain.dto.js';

/** What it takes to undo a change. */
export interface DomainRevision extends Difference<DomainSettings> {
  domain: string;
}

export function domainScope(domain: string): WriteScope {
  return WriteScope.domain(domain).and(watchScope(domain));
}

/** Changes a domain's limits and its watch together. */
@Injectable()
export class DomainEditor {
  constructor(
    private readonly database: Database,
    private readonly limits: DomainLimits,
    private readonly watches: Watches,
    private readonly sources: Sources,
    private readonly history: History,
  ) {}

  change(domain: string, changes: DomainChanges, author: Author): Promise<void> {
    return this.database.write((tx) => this.store(tx, domain, changes, author), domainScope(domain));
  }

  /** The domain has the default limits again. */
  reset(domain: string, author: Author): Promise<void> {
    const reset = async (tx: Transaction): Promise<void> => {
      await this.limits.remove(tx, domain);
      await this.watches.change(tx, domain, { mode: 'auto', url: null, intervalMs: null });
    };
    return this.database.write((tx) => this.recording(tx, domain, author, reset), domainScope(domain));
  }

  /** @throws HttpException before anything is written. */
  async undoChange(tx: Transaction, revision: DomainRevision, author: Author): Promise<void> {
    assertUnchangedSince(revision, await this.settingsOf(tx, revision.domain));
    await this.store(tx, revision.domain, revision.before, author);
  }

  private store(tx: Transaction, domain: string, changes: DomainChanges, author: Author): Promise<void> {
    const choices = this.sources.choices();
    if (changes.source !== undefined && !choices.includes(changes.source)) {
      throw new BadRequestException(`source must be one of ${choices.join(', ')}.`);
    }
    if (changes.site_url && domainOf(changes.site_url) !== domain) {
      throw new BadRequestException(`site_url must be an address on ${domain}.`);
    }
    return this.recording(tx, domain, author, async () => {
      await this.limits.change(tx, domain, {
        delayBetweenChaptersMs: changes.delay_between_chapters_ms,
        maxConcurrentChapters: changes.max_concurrent_chapters,
        isActive: changes.is_active,
        notes: changes.notes,
        source: changes.source,
        siteUrl: changes.site_url,
      });
      await this.watches.change(tx, domain, {
        mode: changes.watch,
        url: changes.watch_url,
        intervalMs: changes.watch_interval_ms,
      });
    });
  }

  private async recording(
    tx: Transaction,
    domain: string,
    author: Author,
    change: (tx: Transaction) => Promise<void>,
  ): Promise<void> {
    const before = await this.settingsOf(tx, domain);
    await change(tx);
    const difference = differenceOf(before, await this.settingsOf(tx, domain));
    if (!difference) return;
    await this.history.record(tx, author, {
      type: 'domain.changed',
      domain,
      message: `Changed ${listNames(difference)} of ${domain}.`,
      data: { domain, before: withoutToken(difference.before), after: withoutToken(difference.after) },
      undo: { ...difference, domain } satisfies DomainRevision,
    });
  }

  private async settingsOf(tx: Transaction, domain: string): Promise<DomainSettings> {
    return settingsOf(await this.limits.of(tx, domain), await watchRepository.of(tx, domain));
  }
}
