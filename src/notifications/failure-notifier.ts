import { Injectable } from '@nestjs/common';
import { PublicAddress } from '../api/public-address.js';
import { Clock } from '../common/time/clock.js';
import { Settings } from '../config/settings.js';
import type { Transaction } from '../database/transaction.js';
import type { ProductEvent } from '../events/event.js';
import { Events } from '../events/events.js';
import { progressOf, SyncService, toTaskView } from '../sync/index.js';
import { cooldownRepository } from './cooldown.repository.js';
import { NovuClient } from './novu.client.js';

const WORKFLOW = 'manga-sync-failed';
const FAILED_TASKS_SHOWN = 5;

/** Tells Novu of a series that keeps failing, once per cooldown. */
@Injectable()
export class FailureNotifier {
  constructor(
    private readonly address: PublicAddress,
    private readonly clock: Clock,
    private readonly settings: Settings,
    private readonly sync: SyncService,
    novu: NovuClient,
    events: Events,
  ) {
    if (!settings.novuApiKey) return;
    events.observe('series.removed', (tx, { manga_id }) => cooldownRepository.remove(tx, manga_id));
    events.addListener({
      id: 'novu',
      types: ['series.failed'],
      prepare: async (tx, event) =>
        event.type === 'series.failed' && (await this.isDue(tx, event)) ? this.withPayload(tx, event) : null,
      deliver: ([event], signal) => novu.trigger(event.id, WORKFLOW, (event as WithPayload).payload, signal),
    });
  }

  /** Starts the cooldown in the event's own transaction, so that it outlasts a restart. */
  private async isDue(tx: Transaction, { data }: ProductEvent<'series.failed'>): Promise<boolean> {
    if (data.consecutive_failures < this.settings.notifyAfterFailures) return false;
    const last = await cooldownRepository.find(tx, data.manga_id);
    if (last && this.clock.now() - last.notifiedAt < this.settings.notificationCooldownMs) return false;
    await cooldownRepository.start(tx, data.manga_id, this.clock.now());
    return true;
  }

  /** The payload is stored with the event, so that every repeat sends the same body. */
  private async withPayload(tx: Transaction, event: ProductEvent<'series.failed'>): Promise<WithPayload> {
    const series = await this.sync.series.get(tx, event.data.id);
    const payload = {
      manga_id: series.mangaId,
      series_title: series.seriesTitle,
      failure_type: event.data.failure_type,
      error_message: event.data.error,
      consecutive_failures: series.consecutiveFailures,
      source_chapter_count: series.sourceChapterCount,
      backend_chapter_count: series.backendChapterCount,
      sync_progress: progressOf(series),
      failed_tasks: (await this.sync.tasks.failedOf(tx, series, FAILED_TASKS_SHOWN)).map(toTaskView),
      dashboard_url: `${this.address.urlOf('/')}#/series/${series.id}`,
      retry_url: this.address.urlOf(`/manga/${series.id}/retry`),
    };
    return { ...event, payload };
  }
}

type WithPayload = ProductEvent<'series.failed'> & { payload: object };
