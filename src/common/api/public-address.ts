import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Settings } from '../../config/settings.js';
import { joinUrl } from '../urls.js';

const EVERY_INTERFACE = ['0.0.0.0', '::'];

/** How other services and people reach this one. */
@Injectable()
export class PublicAddress {
  constructor(
    private readonly settings: Settings,
    private readonly adapterHost: HttpAdapterHost,
  ) {}

  urlOf(path: string): string {
    return joinUrl(this.settings.apiUrl ?? this.listeningUrl(), path).href;
  }

  listeningUrl(): string {
    const { host, port } = this.settings;
    const server = this.adapterHost.httpAdapter.getHttpServer() as Server;
    const bound = server.address() as AddressInfo | null;
    const name = EVERY_INTERFACE.includes(host) ? 'localhost' : host;
    return `http://${name.includes(':') ? `[${name}]` : name}:${bound?.port ?? port}`;
  }
}
