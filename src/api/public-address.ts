import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { networkInterfaces } from 'node:os';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Settings } from '../config/settings.js';
import { joinUrl } from '../common/urls.js';

const EVERY_INTERFACE = ['0.0.0.0', '::'];

/** How other services and people reach this one. */
@Injectable()
export class PublicAddress {
  constructor(
    private readonly settings: Settings,
    private readonly adapterHost: HttpAdapterHost,
  ) {}

  urlOf(path: string): string {
    return joinUrl(this.settings.apiUrl ?? (this.settings.databaseUrl ? this.directUrl() : this.listeningUrl()), path)
      .href;
  }

  /** For a person on this machine. */
  listeningUrl(): string {
    return this.urlOn('localhost');
  }

  /** For another machine of the fleet. */
  directUrl(): string {
    const addresses = EVERY_INTERFACE.includes(this.settings.host) ? Object.values(networkInterfaces()).flat() : [];
    return this.urlOn(addresses.find((one) => one?.family === 'IPv4' && !one.internal)?.address ?? 'localhost');
  }

  private urlOn(nameForEveryInterface: string): string {
    const { host, port } = this.settings;
    const server = this.adapterHost.httpAdapter.getHttpServer() as Server;
    const bound = server.address() as AddressInfo | null;
    const name = EVERY_INTERFACE.includes(host) ? nameForEveryInterface : host;
    return `http://${name.includes(':') ? `[${name}]` : name}:${bound?.port ?? port}`;
  }
}
