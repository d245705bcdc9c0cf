import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { failure } from '../api/envelope.js';
import { Settings } from '../config/settings.js';

const SERVED_BY_WORKERS = /^\/(health|metrics|archives)(\/|$)/;

/** A worker serves only health, metrics and its archives. */
@Injectable()
export class WorkerRoutes implements OnModuleInit {
  constructor(
    private readonly adapterHost: HttpAdapterHost,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    if (this.settings.role !== 'worker') return;
    this.adapterHost.httpAdapter.getInstance<FastifyInstance>().addHook('onRequest', (request, reply, done) => {
      if (SERVED_BY_WORKERS.test(request.routeOptions.url ?? '')) done();
      else void reply.status(404).send(failure('This process is a worker. Ask one whose ROLE is api or all.'));
    });
  }
}
