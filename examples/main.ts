import { main } from 'scraper-worker';
import { JournalModule } from './journal.module.js';
import { JsonSourceModule } from './json-source.module.js';
import { CreateNotes1800000000000, Note, NotesModule } from './notes.module.js';
import { PlainLibraryModule } from './plain-library.module.js';

await main({
  imports: [JsonSourceModule, PlainLibraryModule, JournalModule, NotesModule],
  entities: [Note],
  migrations: [CreateNotes1800000000000],
});
