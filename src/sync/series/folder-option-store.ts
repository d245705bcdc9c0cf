import { Injectable } from '@nestjs/common';
import { Events } from '../../events/events.js';
import { FolderOptions } from '../../library/folder/folder-options.js';
import { seriesRepository } from '../store/series.repository.js';

/** Tells the folder library which folders series have named, and has that option follow a folder that moves. */
@Injectable()
export class FolderOptionStore {
  constructor(options: FolderOptions, events: Events) {
    options.store = {
      of: async (reader, mangaId) => (await seriesRepository.find(reader, mangaId))?.folder,
      all: (reader) => seriesRepository.namedFolders(reader),
    };
    // Unlike any other change of the option, this one leaves the chapters as they were, and needs no scan.
    events.observe('series.moved', async (tx, { manga_id, folder }) => {
      const series = await seriesRepository.find(tx, manga_id);
      if (series) await seriesRepository.change(tx, series, { folder });
    });
  }
}
