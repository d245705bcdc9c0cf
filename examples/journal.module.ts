import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, Module } from '@nestjs/common';
import { Events, Settings } from 'scraper-worker';

/** Adds a line to a file for each chapter that is published. */
@Injectable()
class Journal {
  constructor(events: Events, { dataFolder }: Settings) {
    events.addListener({
      id: 'journal',
      types: ['chapter.published'],
      deliver: ([event]) => appendFile(join(dataFolder, 'journal.jsonl'), `${JSON.stringify(event)}\n`),
    });
  }
}

@Module({ providers: [Journal] })
export class JournalModule {}
