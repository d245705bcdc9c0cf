import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Settings } from '../config/settings.js';
import { currentUser } from '../common/files/storage-errors.js';
import { StartupError } from '../common/startup-error.js';
import { messageOf } from '../common/text/text.js';
import type { KeyHolder } from './roles.js';

export const ADMIN: KeyHolder = { actor: 'admin', role: 'admin', keyId: null };

/** The keys that open the API: those configured, or else one that is made and kept beside the database. */
@Injectable()
export class AdminKeys implements OnModuleInit {
  generated?: { key: string; file: string; isNew: boolean };

  constructor(private readonly settings: Settings) {}

  onModuleInit(): void {
    if (this.settings.adminApiKeys.length > 0) return;
    const file = this.settings.generatedKeyFile;
    try {
      this.generated = { ...readOrMakeKey(file), file };
    } catch (error) {
      const problem = `${currentUser()} cannot keep one in ${file}`;
      throw new StartupError(`ADMIN_API_KEY is not set, and ${problem}: ${messageOf(error)}`);
    }
  }

  accepts(offered: string): boolean {
    return isAmong(offered, this.generated ? [this.generated.key] : this.settings.adminApiKeys);
  }
}

/** Compares in constant time, so that the time taken tells nothing about a key. */
export function isAmong(offered: string, keys: readonly string[]): boolean {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  return keys.filter((key) => timingSafeEqual(digest(key), digest(offered))).length > 0;
}

function readOrMakeKey(file: string): { key: string; isNew: boolean } {
  const kept = existsSync(file) ? readFileSync(file, 'utf8').trim() : '';
  if (kept) return { key: kept, isNew: false };
  const key = randomBytes(24).toString('hex');
  writeFileSync(file, `${key}\n`, { mode: 0o600, flush: true });
  return { key, isNew: true };
}
