import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { HttpClient } from '../common/http/http-client.js';
import { FinalError, type Service, ServiceError } from '../common/service-error.js';
import { oneLine } from '../common/text/text.js';
import { joinUrl } from '../common/urls.js';
import { Settings } from '../config/settings.js';

const NOVU: Service = { key: 'novu', name: 'Novu' };
const NOT_WORTH_REPEATING = [400, 401, 422];

const triggerReply = z.object({ data: z.object({ status: z.string() }) });

@Injectable()
export class NovuClient {
  constructor(
    private readonly http: HttpClient,
    private readonly settings: Settings,
  ) {}

  /** A repeat with the same `id` is dropped by Novu, as far as it can tell. */
  async trigger(id: string, workflow: string, payload: object, signal: AbortSignal): Promise<void> {
    const { novuApiUrl, novuApiKey = '', novuSubscriberId, fetchTimeoutMs } = this.settings;
    const request = {
      service: NOVU,
      url: joinUrl(novuApiUrl, '/v1/events/trigger'),
      method: 'POST',
      headers: { authorization: `ApiKey ${novuApiKey}`, 'idempotency-key': id },
      secrets: [novuApiKey],
      json: { name: workflow, to: { subscriberId: novuSubscriberId }, payload, transactionId: id },
      timeoutMs: fetchTimeoutMs,
      signal,
    } as const;
    const { data } = await this.http.json(request, triggerReply).catch((cause: unknown) => {
      const isFinal = cause instanceof ServiceError && NOT_WORTH_REPEATING.includes(cause.failure.status ?? 0);
      throw isFinal ? new FinalError(cause.message, { cause }) : cause;
    });
    // Novu answers 201 to a trigger that it refuses, too.
    if (data.status === 'processed') return;
    throw new ServiceError({
      service: NOVU,
      fault: 'failed',
      summary: 'refused the trigger',
      detail: oneLine(data.status, 100),
    });
  }
}
