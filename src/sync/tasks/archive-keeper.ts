import { Injectable } from '@nestjs/common';
import { PublicAddress } from '../../api/public-address.js';
import { WorkSignals } from '../../runtime/work-signals.js';
import { Settings } from '../../config/settings.js';
import { RemoteArchives } from '../../sources/remote-archives.js';
import type { Archive, LocalArchive } from '../../sources/source.js';
import { Spool } from '../../sources/spool.js';
import { archiveOf, type Task } from '../store/task.entity.js';
import { Transitions } from './transitions.js';

/** Keeps a task's archive between fetching and publishing, which in a fleet two different workers may do. */
@Injectable()
export class ArchiveKeeper {
  constructor(
    private readonly transitions: Transitions,
    private readonly spool: Spool,
    private readonly remoteArchives: RemoteArchives,
    private readonly address: PublicAddress,
    private readonly settings: Settings,
    signals: WorkSignals,
  ) {
    signals.on('discarded', (token) => void spool.remove(token));
  }

  /** Stores the archive with the task. With `goesOn` the worker keeps its claim, and publishes at once. */
  async keep(task: Task, archive: Archive, goesOn: boolean): Promise<Task> {
    if (!goesOn) this.putAway(archive);
    const holder = this.settings.databaseUrl ? this.address.directUrl() : null;
    try {
      return await this.transitions.fetched(task, { archive, holder, goesOn });
    } catch (error) {
      await this.discard(archive);
      throw error;
    }
  }

  /** For an archive that may have to wait, and so must outlast this process. */
  putAway(archive: Archive | null): void {
    if (archive && 'token' in archive) this.spool.putAway(archive.token);
  }

  async discard(archive: Archive): Promise<void> {
    if ('token' in archive) await this.spool.remove(archive.token);
  }

  /** The task's archive, ready to be published from here. Null if a crash has cut it, or its worker has gone. */
  async retrieve(task: Task, signal: AbortSignal): Promise<Archive | null> {
    const archive = archiveOf(task);
    if (!archive || 'url' in archive || (await this.spool.isWhole(archive))) return archive;
    const copy = await this.copyFromHolder(task, signal);
    if (copy) await this.keep(task, copy, true);
    return copy;
  }

  private async copyFromHolder(task: Task, signal: AbortSignal): Promise<LocalArchive | null> {
    const url = holderLinkOf(task);
    if (!url || task.archiveHolder === this.address.directUrl()) return null;
    const copy = await this.remoteArchives.unpack({ url, pageCount: task.pageCount }, signal).catch(() => null);
    if (!copy) signal.throwIfAborted();
    return copy;
  }
}

export function holderLinkOf({ archiveHolder, archiveToken }: Task): string | null {
  return archiveHolder && archiveToken && `${archiveHolder}/archives/${archiveToken}`;
}
