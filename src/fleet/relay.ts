import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Leadership } from '../runtime/leadership.js';
import { WorkSignals } from '../runtime/work-signals.js';
import { Settings } from '../config/settings.js';
import { isShownLive, type ProductEvent } from '../events/event.js';
import { Events } from '../events/events.js';
import { Channel } from './channel.js';

const FOR_THE_LEADER = ['scans', 'chapters', 'jobs', 'deliveries', 'watches', 'matches'] as const;
const FOR_EVERYONE = ['revoked', 'discarded', 'paused', 'rotated'] as const;

/** Lets a process's signals and events reach whoever in the fleet needs them. */
@Injectable()
export class Relay {
  readonly processId = randomUUID();
  /** True while a signal from elsewhere is being given out here, so that it is not sent on again. */
  private isReceiving = false;

  constructor(
    private readonly channel: Channel,
    private readonly signals: WorkSignals,
    leadership: Leadership,
    events: Events,
    { role }: Settings,
  ) {
    for (const signal of FOR_THE_LEADER) {
      signals.on(signal, () => !this.isReceiving && !leadership.isLeader() && channel.send('to_leader', signal));
    }
    for (const signal of FOR_EVERYONE) {
      signals.on(signal, (id) => !this.isReceiving && channel.send('to_everyone', [this.processId, signal, id]));
    }
    events.live.on('event', (event) => isShownLive(event) && channel.send('to_apis', [this.processId, event]));

    channel.receive('to_everyone', (message) => this.giveToEveryone(message));
    if (role !== 'worker') {
      channel.receive('to_apis', (message) => {
        const [from, event] = message as [string, ProductEvent];
        if (from !== this.processId) events.live.emit('remote', event);
      });
    }
    channel.whenListening(() => FOR_THE_LEADER.forEach((signal) => this.giveToLeader(signal)));
  }

  setLeading(isLeading: boolean): void {
    this.channel.receive('to_leader', isLeading ? (message) => this.giveToLeader(message) : undefined);
  }

  private giveToLeader(message: unknown): void {
    this.receiving(() => this.signals.emit(message as (typeof FOR_THE_LEADER)[number]));
  }

  private giveToEveryone(message: unknown): void {
    const [from, signal, id] = message as [string, (typeof FOR_EVERYONE)[number], string];
    if (from !== this.processId) this.receiving(() => this.signals.emit(signal, id));
  }

  private receiving(emit: () => void): void {
    this.isReceiving = true;
    try {
      emit();
    } finally {
      this.isReceiving = false;
    }
  }
}
