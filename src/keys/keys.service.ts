import { randomUUID } from 'node:crypto';
import { ConflictException, Injectable, NotFoundException } from '@nestjs/common';
import { ADMIN } from '../api/admin-keys.js';
import type { NamedKey } from '../api/keys/named-key.entity.js';
import { KEYS, namedKeyRepository } from '../api/keys/named-key.repository.js';
import { hashOf, newKey } from '../api/keys/named-keys.js';
import type { PageQuery } from '../api/paging.js';
import { foldCase } from '../common/text/text.js';
import { Clock } from '../common/time/clock.js';
import { Database } from '../database/database.js';
import type { Author } from '../history/author.js';
import { History } from '../history/history.js';
import { WorkSignals } from '../runtime/work-signals.js';
import type { CreatedKey, KeyPage, KeyView, NewKey } from './key.dto.js';

@Injectable()
export class KeysService {
  constructor(
    private readonly database: Database,
    private readonly history: History,
    private readonly signals: WorkSignals,
    private readonly clock: Clock,
  ) {}

  create({ name, role }: NewKey, author: Author): Promise<CreatedKey> {
    return this.database.write(async (tx) => {
      const taken = [ADMIN.actor, ...(await namedKeyRepository.all(tx)).map((other) => other.name)];
      if (taken.map(foldCase).includes(foldCase(name))) {
        throw new ConflictException('name is that of another key, and the history could not tell them apart.');
      }
      const key = newKey();
      const row = { id: randomUUID(), name, role, hash: hashOf(key), createdAt: this.clock.nowIso(), lastUsedAt: null };
      await namedKeyRepository.insert(tx, row);
      const message = `Made the ${role} key "${name}".`;
      await this.history.record(tx, author, { type: 'key.created', message, data: { name, role } });
      return { ...toKeyView(row), key };
    }, KEYS);
  }

  async list(query: PageQuery): Promise<KeyPage> {
    const keys = await namedKeyRepository.all(this.database.read);
    return { keys: query.cut(keys).map(toKeyView), ...query.describe(keys.length) };
  }

  revoke(id: string, author: Author): Promise<void> {
    return this.database.write(async (tx) => {
      const key = await namedKeyRepository.byId(tx, id);
      if (!key) throw new NotFoundException('Key not found');
      await namedKeyRepository.remove(tx, key);
      const { name, role } = key;
      const message = `Revoked the ${role} key "${name}".`;
      await this.history.record(tx, author, { type: 'key.revoked', message, data: { name, role } });
      tx.afterCommit(() => this.signals.emit('revoked', id));
    }, KEYS);
  }
}

function toKeyView({ id, name, role, createdAt, lastUsedAt }: NamedKey): KeyView {
  return { id, name, role, created_at: createdAt, last_used_at: lastUsedAt };
}
