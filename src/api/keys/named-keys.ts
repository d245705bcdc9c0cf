import { createHash, randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Clock, MINUTE_MS, SECOND_MS } from '../../common/time/clock.js';
import { Database } from '../../database/database.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import type { KeyHolder } from '../roles.js';
import type { NamedKey } from './named-key.entity.js';
import { KEYS, namedKeyRepository } from './named-key.repository.js';

/** Lets a scanner of secrets know our keys, and spares the database a look for any other text. */
const PREFIX = 'swk_';
/** In a fleet, the signal of a revocation may be lost. */
const RECHECK_MS = 5 * SECOND_MS;

export function newKey(): string {
  return PREFIX + randomBytes(24).toString('hex');
}

export function hashOf(key: string): string {
  return createHash('sha256').update(key).digest('hex');
}

/** Knows who holds a key. Nothing is cached, so a revocation holds at once in every process. */
@Injectable()
export class NamedKeys {
  private readonly notedAtMs = new Map<string, number>();
  private readonly watchers = new Set<(revokedId: string) => void>();

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    signals: WorkSignals,
  ) {
    signals.on('revoked', (id) => this.watchers.forEach((watcher) => watcher(id)));
  }

  async holderOf(offered: string): Promise<KeyHolder | null> {
    const key = offered.startsWith(PREFIX) && (await namedKeyRepository.byHash(this.database.read, hashOf(offered)));
    if (!key) return null;
    await this.noteUse(key);
    return { actor: key.name, role: key.role, keyId: key.id };
  }

  /** For a reply that stays open. Gives the function that ends the watching. */
  whenRevoked({ keyId }: KeyHolder, close: () => void): () => void {
    if (keyId === null) return () => undefined;
    const watcher = (id: string): void => {
      if (id === keyId) close();
    };
    const recheck = (): void =>
      void namedKeyRepository.byId(this.database.read, keyId).then((key) => key ?? close(), close);
    const timer = setInterval(recheck, RECHECK_MS);
    this.watchers.add(watcher);
    return () => {
      clearInterval(timer);
      this.watchers.delete(watcher);
    };
  }

  /** To the minute. A full disk must not lock readers out, so a failure is let pass. */
  private async noteUse({ id }: NamedKey): Promise<void> {
    if (this.clock.elapsedMs() - (this.notedAtMs.get(id) ?? -Infinity) < MINUTE_MS) return;
    this.notedAtMs.set(id, this.clock.elapsedMs());
    const now = this.clock.nowIso();
    await this.database.write((tx) => namedKeyRepository.noteUse(tx, id, now), KEYS).catch(() => undefined);
  }
}
