import { Module } from '@nestjs/common';
import { MangaModule } from '../manga/manga.module.js';
import { SyncModule } from '../sync/index.js';
import { MatchApplier } from './match-applier.js';
import { MatchInputs } from './match-inputs.js';
import { MatchRunner } from './match-runner.js';
import { MatchViews } from './match-views.js';
import { MatchesController } from './matches.controller.js';
import { MatchesService } from './matches.service.js';
import { RegistryCheck } from './registry-check.js';
import { RowFinder } from './row-finder.js';
import { KnownSites } from './search/known-sites.js';
import { ResultViews } from './search/result-views.js';
import { SearchController } from './search/search.controller.js';
import { SeriesSearch } from './search/series-search.js';
import { SiteAsker } from './search/site-asker.js';

const searching = [KnownSites, ResultViews, SeriesSearch, SiteAsker];
const matching = [MatchApplier, MatchInputs, MatchRunner, MatchViews, MatchesService, RegistryCheck, RowFinder];

@Module({
  imports: [SyncModule, MangaModule],
  controllers: [SearchController, MatchesController],
  providers: [...searching, ...matching],
})
export class MatchingModule {}
