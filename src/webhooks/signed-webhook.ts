import { Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Webhook } from 'standardwebhooks';
import type { OtherCredential } from '../api/api-key.guard.js';
import { rawBodyOf } from '../api/bodies.js';
import { Settings } from '../config/settings.js';

/** Admits a request that is signed with `WEBHOOK_SECRET`, over its raw body and within five minutes of now. */
@Injectable()
export class SignedWebhook implements OtherCredential {
  constructor(private readonly settings: Settings) {}

  mayAdmit({ headers }: FastifyRequest): boolean {
    return Boolean(this.settings.webhookSecret) && 'webhook-signature' in headers;
  }

  admits(request: FastifyRequest): boolean {
    if (!this.settings.webhookSecret) return false;
    try {
      new Webhook(this.settings.webhookSecret).verify(rawBodyOf(request), request.headers as Record<string, string>);
      return true;
    } catch {
      return false;
    }
  }
}
