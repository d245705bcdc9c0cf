// Generated from docs/openapi.json by `npm run openapi`. Do not edit.

export type Failure = {
  success: false;
  error: string;
  code: string;
  field?: string;
};

export type Progress = {
  total: number;
  completed: number;
  failed: number;
};

export type SeriesView = {
  id: string;
  manga_id: string;
  manga_url: string;
  source_domain: string;
  manga_slug: string;
  series_title: string;
  auto_sync_enabled: boolean;
  blocked: boolean;
  check_interval_minutes: number;
  check_mode: 'fixed' | 'adaptive';
  priority: number;
  language: string | null;
  preferred_groups: string[];
  excluded_groups: string[];
  start_chapter: number | null;
  ignored_chapters: (number | string)[];
  fallback_urls: string[];
  folder: string | null;
  chapter_overrides: Record<string, number | null>;
  numbering: 'as_listed' | 'continuous' | 'position';
  number_offset: number;
  extras: 'skip' | 'between';
  guard: boolean;
  needs_approval: boolean;
  delay_minutes: number;
  upgrade: 'never' | 'preferred' | 'any';
  tags: string[];
  status: 'idle' | 'scanning' | 'syncing' | 'error';
  delayed_until: string | null;
  lacks_chapters: boolean;
  open_reviews: number;
  needs_attention: boolean;
  waiting_for: string | null;
  sync_progress: Progress;
  publication_status: 'ongoing' | 'completed' | 'hiatus' | 'cancelled' | 'unknown';
  source_chapter_count: number;
  source_last_chapter: number | null;
  backend_chapter_count: number;
  backend_last_chapter: number | null;
  damaged_files: number;
  size_bytes: number | null;
  last_scanned_at: string | null;
  last_synced_at: string | null;
  next_scan_at: string | null;
  last_error: string | null;
  last_error_code: 'scan_failed' | 'sync_failed' | null;
  last_error_at: string | null;
  consecutive_failures: number;
  created_at: string;
  updated_at: string;
};

export type NewSeries = {
  series_title?: string;
  check_interval_minutes?: number;
  check_mode?: 'fixed' | 'adaptive';
  priority?: number;
  auto_sync_enabled?: boolean;
  blocked?: boolean;
  language?: string | null;
  preferred_groups?: string[];
  excluded_groups?: string[];
  start_chapter?: number | null;
  ignored_chapters?: (number | string)[];
  fallback_urls?: string[];
  folder?: string | null;
  chapter_overrides?: Record<string, number | null>;
  numbering?: 'as_listed' | 'continuous' | 'position';
  number_offset?: number;
  extras?: 'skip' | 'between';
  guard?: boolean;
  needs_approval?: boolean;
  delay_minutes?: number;
  upgrade?: 'never' | 'preferred' | 'any';
  tags?: string[];
  manga_url: string;
  manga_id?: string;
};

export type SeriesChanges = {
  series_title?: string;
  check_interval_minutes?: number;
  check_mode?: 'fixed' | 'adaptive';
  priority?: number;
  auto_sync_enabled?: boolean;
  blocked?: boolean;
  language?: string | null;
  preferred_groups?: string[];
  excluded_groups?: string[];
  start_chapter?: number | null;
  ignored_chapters?: (number | string)[];
  fallback_urls?: string[];
  folder?: string | null;
  chapter_overrides?: Record<string, number | null>;
  numbering?: 'as_listed' | 'continuous' | 'position';
  number_offset?: number;
  extras?: 'skip' | 'between';
  guard?: boolean;
  needs_approval?: boolean;
  delay_minutes?: number;
  upgrade?: 'never' | 'preferred' | 'any';
  tags?: string[];
  manga_url?: string;
};

export type RowResult = {
  manga_id: string | null;
  id: string | null;
  status: 'created' | 'updated' | 'skipped' | 'requeued' | 'invalid';
  reason?: string;
  line?: number;
  series_title?: string;
  before?: SeriesChanges;
  after?: SeriesChanges;
};

export type BulkOutcome = {
  created: number;
  skipped: number;
  requeued: number;
  invalid: number;
  results: RowResult[];
};

export type BulkSeries = {
  manga: NewSeries[];
};

export type SeriesPage = {
  total: number;
  page: number;
  page_size: number;
  manga: SeriesView[];
};

export type RefusedChange = {
  id: string;
  series_title: string;
  reason: string;
};

export type BulkEdited = {
  updated: number;
  matched: number;
  refused: RefusedChange[];
};

export type BulkFilter = {
  ids?: string[];
  status?: 'idle' | 'scanning' | 'syncing' | 'error';
  source_domain?: string;
  title?: string;
  tag?: string;
  needs_attention?: boolean;
  auto_sync_enabled?: boolean;
};

export type BulkChanges = {
  check_interval_minutes?: number;
  check_mode?: 'fixed' | 'adaptive';
  priority?: number;
  auto_sync_enabled?: boolean;
  blocked?: boolean;
  language?: string | null;
  preferred_groups?: string[];
  excluded_groups?: string[];
  start_chapter?: number | null;
  ignored_chapters?: (number | string)[];
  numbering?: 'as_listed' | 'continuous' | 'position';
  number_offset?: number;
  extras?: 'skip' | 'between';
  guard?: boolean;
  needs_approval?: boolean;
  delay_minutes?: number;
  upgrade?: 'never' | 'preferred' | 'any';
  tags?: string[];
  add_tags?: string[];
  remove_tags?: string[];
};

export type BulkEdit = {
  filter: BulkFilter;
  changes: BulkChanges;
  dry_run?: boolean;
};

export type TagCount = {
  tag: string;
  series_count: number;
};

export type TagList = {
  tags: TagCount[];
};

export type RetriedCounts = {
  series: number;
  chapters: number;
};

export type RetryAll = {
  source_domain?: string;
};

export type ScanCounts = {
  series: number;
  left_out: number;
};

export type ScanAll = {
  source_domain?: string;
};

export type MovedUrl = {
  from: string;
  to: string;
};

export type MovedCount = {
  updated: number;
  jobs: number;
  new_domain: string;
  urls: MovedUrl[];
  clashes: string[];
  is_paused: boolean;
};

export type DomainMove = {
  old_domain: string;
  new_domain: string;
  dry_run?: boolean;
};

export type TaskView = {
  chapter_number: number;
  chapter_url: string;
  status: 'pending' | 'scraping' | 'scraped' | 'uploading' | 'completed' | 'skipped' | 'failed';
  error: string | null;
  retry_count: number;
};

export type Notice = {
  kind:
    | 'unnumbered'
    | 'duplicate_number'
    | 'renumbered'
    | 'external'
    | 'locked'
    | 'unreleased'
    | 'unavailable'
    | 'other_language'
    | 'gap'
    | 'removed_at_source'
    | 'source_failed'
    | 'duplicate_in_library'
    | 'unnumbered_file'
    | 'volume_file'
    | 'image_folder'
    | 'damaged_file'
    | 'misnumbered'
    | 'newer_version'
    | 'rejected';
  message: string;
  chapter_url?: string;
};

export type SeriesDetail = {
  id: string;
  manga_id: string;
  manga_url: string;
  source_domain: string;
  manga_slug: string;
  series_title: string;
  auto_sync_enabled: boolean;
  blocked: boolean;
  check_interval_minutes: number;
  check_mode: 'fixed' | 'adaptive';
  priority: number;
  language: string | null;
  preferred_groups: string[];
  excluded_groups: string[];
  start_chapter: number | null;
  ignored_chapters: (number | string)[];
  fallback_urls: string[];
  folder: string | null;
  chapter_overrides: Record<string, number | null>;
  numbering: 'as_listed' | 'continuous' | 'position';
  number_offset: number;
  extras: 'skip' | 'between';
  guard: boolean;
  needs_approval: boolean;
  delay_minutes: number;
  upgrade: 'never' | 'preferred' | 'any';
  tags: string[];
  status: 'idle' | 'scanning' | 'syncing' | 'error';
  delayed_until: string | null;
  lacks_chapters: boolean;
  open_reviews: number;
  needs_attention: boolean;
  waiting_for: string | null;
  sync_progress: Progress;
  publication_status: 'ongoing' | 'completed' | 'hiatus' | 'cancelled' | 'unknown';
  source_chapter_count: number;
  source_last_chapter: number | null;
  backend_chapter_count: number;
  backend_last_chapter: number | null;
  damaged_files: number;
  size_bytes: number | null;
  last_scanned_at: string | null;
  last_synced_at: string | null;
  next_scan_at: string | null;
  last_error: string | null;
  last_error_code: 'scan_failed' | 'sync_failed' | null;
  last_error_at: string | null;
  consecutive_failures: number;
  created_at: string;
  updated_at: string;
  failed_tasks: TaskView[];
  notices: Notice[];
  description: string | null;
  authors: string[];
  library_folder: string | null;
};

export type Removed = {
  id: string;
};

export type NewStatus = {
  status: 'idle' | 'scanning' | 'syncing' | 'error';
};

export type Retrying = {
  status: 'idle' | 'scanning' | 'syncing' | 'error';
  retrying: number[];
};

export type ChapterView = {
  chapter_number: number;
  status:
    | 'present'
    | 'waiting'
    | 'failed'
    | 'missing'
    | 'ignored'
    | 'unavailable'
    | 'damaged'
    | 'held'
    | 'rejected'
    | 'delayed';
  title: string | null;
  chapter_url: string | null;
  released_at: string | null;
  published_at: string | null;
  library_id: string | null;
  error: string | null;
  groups: string[];
  page_count: number | null;
  size_bytes: number | null;
};

export type ChapterPage = {
  total: number;
  page: number;
  page_size: number;
  chapters: ChapterView[];
};

export type ChapterMark = {
  chapter_number: number;
  status:
    | 'present'
    | 'waiting'
    | 'failed'
    | 'missing'
    | 'ignored'
    | 'unavailable'
    | 'damaged'
    | 'held'
    | 'rejected'
    | 'delayed';
};

export type ChapterMap = {
  chapters: ChapterMark[];
};

export type SelectorMatchView = {
  field: string;
  selector: string;
  url: string;
  count: number;
  sample: string | null;
};

export type PreviewChapter = {
  chapter_number: number | null;
  title: string | null;
  chapter_url: string;
  groups: string[];
  released_at: string | null;
};

export type PreviewQuestion = {
  reason: 'numbers_restart' | 'renumbered' | 'other_series' | 'wild_number' | 'placeholder' | 'approval';
  message: string;
  chapter_numbers: number[];
  chapter_urls: string[];
};

export type PreviewMove = {
  from: number;
  to: number;
};

export type Preview = {
  source: string;
  profile: string | null;
  selectors: SelectorMatchView[];
  manga_url: string;
  series_title: string;
  description: string | null;
  cover_url: string | null;
  cover: string | null;
  publication_status: 'ongoing' | 'completed' | 'hiatus' | 'cancelled' | 'unknown';
  chapters: PreviewChapter[];
  notices: Notice[];
  page_count: number | null;
  page_error: string | null;
  in_library: number[];
  would_fetch: number[];
  reviews: PreviewQuestion[];
  would_move: PreviewMove[];
  registered_id: string | null;
  namesake_id: string | null;
};

export type PreviewFailure = {
  success: false;
  error: string;
  code: string;
  field?: string;
  profile: string | null;
  selectors: SelectorMatchView[];
};

export type FolderPage = {
  total: number;
  page: number;
  page_size: number;
  folders: string[];
  loose_files: number;
};

export type PathChange = {
  from: string;
  to: string;
};

export type RenameOutcome = {
  template: string;
  renamed: number;
  files: PathChange[];
  blocked: PathChange[];
};

export type Renaming = {
  dry_run?: boolean;
};

export type FolderMove = {
  folder: string;
};

export type DamagedFile = {
  file: string;
  number: number | null;
  problem: string;
};

export type VerifyOutcome = {
  checked: number;
  damaged: number[];
  files: DamagedFile[];
  missing: number[];
  repairing: number[];
  unrepairable: number[];
};

export type Verification = {
  repair?: boolean;
};

export type ImportOutcome = {
  created: number;
  skipped: number;
  requeued: number;
  invalid: number;
  results: RowResult[];
  updated: number;
  unapplied: number;
  notes: string[];
};

export type SearchResult = {
  manga_url: string;
  series_title: string;
  source_domain: string;
  cover_url: string | null;
  latest_chapter: number | null;
  year: number | null;
  lacks_language: boolean;
  registered_id: string | null;
};

export type SearchFailure = {
  source_domain: string;
  error: string;
};

export type SearchResults = {
  results: SearchResult[];
  failures: SearchFailure[];
};

export type MatchProgress = {
  total: number;
  completed: number;
  sure: number;
  likely: number;
  none: number;
  incomplete: number;
  applied: number;
  ready: number;
};

export type MatchView = {
  id: string;
  kind: 'titles' | 'folders' | 'list' | 'file' | 'move';
  status: 'running' | 'done' | 'cancelled';
  from_domain: string | null;
  to_domain: string | null;
  waiting_for: string | null;
  needs_manga_id: boolean;
  progress: MatchProgress;
  created_at: string;
};

export type NewMatch = {
  titles?: string[];
  folders?: boolean;
  list_url?: string;
  from_domain?: string;
  to_domain?: string;
};

export type MatchPage = {
  total: number;
  page: number;
  page_size: number;
  matches: MatchView[];
};

export type RowView = {
  id: number;
  title: string;
  confidence: 'likely' | 'none' | 'sure' | null;
  candidates: SearchResult[];
  note: string | null;
  folder: string | null;
  manga_id: string | null;
  outcome: 'registered' | 'adopted' | 'moved' | 'unchanged' | 'failed' | null;
  outcome_reason: string | null;
  series_id: string | null;
};

export type MatchDetail = {
  id: string;
  kind: 'titles' | 'folders' | 'list' | 'file' | 'move';
  status: 'running' | 'done' | 'cancelled';
  from_domain: string | null;
  to_domain: string | null;
  waiting_for: string | null;
  needs_manga_id: boolean;
  progress: MatchProgress;
  created_at: string;
  rows: RowView[];
  total: number;
  page: number;
  page_size: number;
};

export type RowOutcome = {
  id: number;
  title: string;
  outcome: 'registered' | 'adopted' | 'moved' | 'unchanged' | 'failed';
  reason: string | null;
  series_id: string | null;
};

export type Applied = {
  registered: number;
  adopted: number;
  moved: number;
  unchanged: number;
  failed: number;
  results: RowOutcome[];
};

export type Choice = {
  id: number;
  manga_url?: string | null;
  manga_id?: string;
};

export type Application = {
  choices?: Choice[];
};

export type ComparedChapter = {
  chapter_number: number;
  title: string | null;
  chapter_url: string | null;
};

export type ReviewView = {
  id: string;
  manga_id: string;
  series_title: string;
  reason: 'numbers_restart' | 'renumbered' | 'other_series' | 'wild_number' | 'placeholder' | 'approval';
  message: string;
  chapter_numbers: number[];
  at_source: ComparedChapter[];
  in_library: ComparedChapter[];
  registered_id: string | null;
  created_at: string;
};

export type ReviewPage = {
  total: number;
  page: number;
  page_size: number;
  reviews: ReviewView[];
};

export type Approval = {
  chapter_number?: number;
};

export type PageCount = {
  page_count: number;
};

export type DomainView = {
  domain: string;
  delay_between_chapters_ms: number;
  max_concurrent_chapters: number;
  is_active: boolean;
  notes: string | null;
  source: string;
  site_url: string | null;
  is_configured: boolean;
  series_count: number;
  waiting_for: string | null;
  watch: 'auto' | 'on' | 'off';
  watch_url: string | null;
  watch_interval_ms: number | null;
  watch_state: 'off' | 'healthy' | 'failing';
  watch_read_at: string | null;
  watch_misses: number;
  watch_error: string | null;
  can_watch: boolean;
  watch_spared_scans_per_day: number;
  watch_reads_per_day: number;
  created_at: string | null;
  updated_at: string | null;
};

export type DomainPage = {
  total: number;
  page: number;
  page_size: number;
  domains: DomainView[];
  sources: string[];
};

export type DomainChanges = {
  delay_between_chapters_ms?: number;
  max_concurrent_chapters?: number;
  is_active?: boolean;
  notes?: string | null;
  source?: string;
  site_url?: string | null;
  watch?: 'auto' | 'on' | 'off';
  watch_url?: string | null;
  watch_interval_ms?: number | null;
};

export type PauseState = {
  paused: boolean;
  finishing?: number;
};

export type SyncJobView = {
  id: string;
  manga_id: string;
  manga_url: string;
  series_title: string;
  priority: number;
  start_chapter: number | null;
  end_chapter: number | null;
  error: string | null;
  created_at: string;
  updated_at: string;
  start_weight: number | null;
  end_weight: number | null;
  status: 'pending' | 'scanning' | 'syncing' | 'completed' | 'failed';
  progress: Progress;
  message: string | null;
  waiting_for: string | null;
};

export type NewSyncJob = {
  manga_url: string;
  manga_id?: string;
  series_title?: string;
  priority?: number;
  start_weight?: number | null;
  end_weight?: number | null;
  start_chapter?: number | null;
  end_chapter?: number | null;
};

export type SyncJobPage = {
  total: number;
  page: number;
  page_size: number;
  jobs: SyncJobView[];
};

export type SyncJobDetail = {
  id: string;
  manga_id: string;
  manga_url: string;
  series_title: string;
  priority: number;
  start_chapter: number | null;
  end_chapter: number | null;
  error: string | null;
  created_at: string;
  updated_at: string;
  start_weight: number | null;
  end_weight: number | null;
  status: 'pending' | 'scanning' | 'syncing' | 'completed' | 'failed';
  progress: Progress;
  message: string | null;
  waiting_for: string | null;
  tasks: TaskView[];
};

export type BatchJobView = {
  id: string;
  manga_id: string;
  manga_url: string;
  series_title: string;
  priority: number;
  start_chapter: number | null;
  end_chapter: number | null;
  error: string | null;
  created_at: string;
  updated_at: string;
  default_release_date: string | null;
  status: 'pending' | 'scrape_polling' | 'scrape_completed' | 'upload_polling' | 'completed' | 'failed';
  progress_pct: number;
  progress_message: string;
  zip_url: string | null;
  waiting_for: string | null;
  is_upload_sent: boolean;
};

export type NewBatchJob = {
  manga_url: string;
  manga_id?: string;
  series_title?: string;
  priority?: number;
  start_chapter?: number | null;
  end_chapter?: number | null;
  default_release_date?: string | null;
};

export type BatchJobPage = {
  total: number;
  page: number;
  page_size: number;
  jobs: BatchJobView[];
};

export type AccessCount = {
  access_count: number;
};

export type NightlyRun = {
  started_at: string;
  ended_at: string | null;
  total: number;
  completed: number;
  failed: number;
  cancelled: number;
  not_reached: number;
};

export type NightlyStatus = {
  running: boolean;
  waiting_for: string | null;
  next_run_at: string | null;
  last_run: NightlyRun | null;
};

export type QueueEntryView = {
  manga_id: string;
  series_title: string;
  priority: number;
  access_count: number;
  is_of_last_run: boolean;
  sync_status: 'pending' | 'syncing' | 'completed' | 'failed';
  accessed_at: string | null;
};

export type QueuePage = {
  total: number;
  page: number;
  page_size: number;
  queue: QueueEntryView[];
};

export type WorkerView = {
  id: string;
  host: string;
  role: 'all' | 'api' | 'worker';
  version: string;
  chapter_slots: number;
  chapters_running: number;
  scan_slots: number;
  scans_running: number;
  is_leader: boolean;
  is_alive: boolean;
  started_at: string;
  last_seen_at: string;
};

export type WorkerList = {
  workers: WorkerView[];
};

export type CreatedKey = {
  name: string;
  role: 'metrics' | 'viewer' | 'editor' | 'admin';
  id: string;
  created_at: string;
  last_used_at: string | null;
  key: string;
};

export type NewKey = {
  name: string;
  role: 'metrics' | 'viewer' | 'editor' | 'admin';
};

export type KeyView = {
  name: string;
  role: 'metrics' | 'viewer' | 'editor' | 'admin';
  id: string;
  created_at: string;
  last_used_at: string | null;
};

export type KeyPage = {
  total: number;
  page: number;
  page_size: number;
  keys: KeyView[];
};

export type Identity = {
  name: string;
  role: 'metrics' | 'viewer' | 'editor' | 'admin';
};

export type EntryView = {
  id: string;
  at: string;
  type: string;
  actor: string | null;
  manga_id: string | null;
  series_title: string | null;
  chapter_number: number | null;
  message: string;
  data: Record<string, unknown>;
  part_count: number;
  bulk_id: string | null;
  can_undo: boolean;
  undone_at: string | null;
};

export type ActivityPage = {
  total: number;
  page: number;
  page_size: number;
  activity: EntryView[];
  is_total_capped: boolean;
  next: string | null;
};

export type EntryCount = {
  count: number;
};

export type EntryDetail = {
  id: string;
  at: string;
  type: string;
  actor: string | null;
  manga_id: string | null;
  series_title: string | null;
  chapter_number: number | null;
  message: string;
  data: Record<string, unknown>;
  part_count: number;
  bulk_id: string | null;
  can_undo: boolean;
  undone_at: string | null;
  parts: EntryView[];
};

export type RefusedUndo = {
  id: string;
  series_title: string | null;
  reason: string;
};

export type Undone = {
  undone: number;
  refused: RefusedUndo[];
};

export type StepView = {
  at: string;
  has_time_of_day: boolean;
  step:
    'released' | 'scanned' | 'discovered' | 'withheld' | 'waited' | 'attempt' | 'gave_up' | 'asked_again' | 'published';
  message: string;
};

export type TimelineView = {
  steps: StepView[];
  summary: string;
};

export type Heard = {
  received: true;
};

export type BatchHint = {
  jobId?: string | number;
  job_id?: string | number;
};

export type SourceHint = {
  manga_url?: string;
  manga_id?: string;
};

export type ChapterPublishedData = {
  manga_id: string;
  series_title: string;
  chapter_number: number;
  chapter_title: string | null;
};

export type ChapterPublishedEvent = {
  type: 'chapter.published';
  timestamp: string;
  data: ChapterPublishedData;
};

export type ChapterNewerVersionData = {
  manga_id: string;
  series_title: string;
  chapter_number: number;
  chapter_url: string;
};

export type ChapterNewerVersionEvent = {
  type: 'chapter.newer_version';
  timestamp: string;
  data: ChapterNewerVersionData;
};

export type ReviewOpenedData = {
  manga_id: string;
  series_title: string;
  review_id: string;
  reason: string;
  message: string;
  chapter_numbers: number[];
};

export type ReviewOpenedEvent = {
  type: 'review.opened';
  timestamp: string;
  data: ReviewOpenedData;
};

export type SeriesFailedData = {
  manga_id: string;
  series_title: string;
  id: string;
  failure_type: 'scan_failed' | 'sync_failed';
  error: string;
  consecutive_failures: number;
};

export type SeriesFailedEvent = {
  type: 'series.failed';
  timestamp: string;
  data: SeriesFailedData;
};

export type RegisteredSeriesData = {
  manga_id: string;
  series_title: string;
  id: string;
};

export type SeriesRecoveredEvent = {
  type: 'series.recovered';
  timestamp: string;
  data: RegisteredSeriesData;
};

export type JobCompletedData = {
  manga_id: string;
  series_title: string;
  job_id: string;
  kind: 'sync' | 'batch';
};

export type JobCompletedEvent = {
  type: 'job.completed';
  timestamp: string;
  data: JobCompletedData;
};

export type JobFailedData = {
  manga_id: string;
  series_title: string;
  job_id: string;
  kind: 'sync' | 'batch';
  error: string;
};

export type JobFailedEvent = {
  type: 'job.failed';
  timestamp: string;
  data: JobFailedData;
};

export type ServiceDownData = {
  service: string;
  reason: string;
};

export type ServiceDownEvent = {
  type: 'service.down';
  timestamp: string;
  data: ServiceDownData;
};

export type ServiceRecoveredData = {
  service: string;
  is_untested?: boolean;
};

export type ServiceRecoveredEvent = {
  type: 'service.recovered';
  timestamp: string;
  data: ServiceRecoveredData;
};

export type SubscriptionTestData = {
  message: string;
};

export type SubscriptionTestEvent = {
  type: 'subscription.test';
  timestamp: string;
  data: SubscriptionTestData;
};

export type ChapterTally = {
  total: number;
  completed: number;
  failed: number;
};

export type ProgressData = {
  manga_id: string;
  series_title: string;
  id: string;
  status: string;
  sync_progress: ChapterTally;
};

export type ProgressEvent = {
  type: 'progress';
  timestamp: string;
  data: ProgressData;
};

export type JobProgressData = {
  job_id: string;
  kind: 'sync' | 'batch';
  manga_id: string;
  status: string;
};

export type JobProgressEvent = {
  type: 'job.progress';
  timestamp: string;
  data: JobProgressData;
};

export type ChosenSeries = {
  manga_id: string;
  series_title: string | null;
};

export type LastDelivery = {
  at: string;
  type: string | null;
  succeeded: boolean;
  error: string | null;
};

export type CreatedSubscription = {
  id: string;
  name: string | null;
  url: string;
  events: (
    | 'chapter.published'
    | 'series.failed'
    | 'series.recovered'
    | 'job.completed'
    | 'job.failed'
    | 'service.down'
    | 'service.recovered'
    | 'review.opened'
    | 'chapter.newer_version'
  )[];
  tags: string[];
  manga_ids: string[];
  series: ChosenSeries[];
  format: 'standard' | 'discord' | 'ntfy' | 'gotify' | 'telegram' | 'apprise';
  disabled: boolean;
  last_delivery: LastDelivery | null;
  last_delivered_at: string | null;
  last_error: string | null;
  pending: number;
  created_at: string;
  warnings: string[];
  secret: string;
};

export type NewSubscription = {
  name?: string | null;
  events?: (
    | 'chapter.published'
    | 'series.failed'
    | 'series.recovered'
    | 'job.completed'
    | 'job.failed'
    | 'service.down'
    | 'service.recovered'
    | 'review.opened'
    | 'chapter.newer_version'
  )[];
  format?: 'standard' | 'discord' | 'ntfy' | 'gotify' | 'telegram' | 'apprise';
  tags?: string[];
  manga_ids?: string[];
  url: string;
};

export type SubscriptionView = {
  id: string;
  name: string | null;
  url: string;
  events: (
    | 'chapter.published'
    | 'series.failed'
    | 'series.recovered'
    | 'job.completed'
    | 'job.failed'
    | 'service.down'
    | 'service.recovered'
    | 'review.opened'
    | 'chapter.newer_version'
  )[];
  tags: string[];
  manga_ids: string[];
  series: ChosenSeries[];
  format: 'standard' | 'discord' | 'ntfy' | 'gotify' | 'telegram' | 'apprise';
  disabled: boolean;
  last_delivery: LastDelivery | null;
  last_delivered_at: string | null;
  last_error: string | null;
  pending: number;
  created_at: string;
};

export type SubscriptionPage = {
  total: number;
  page: number;
  page_size: number;
  subscriptions: SubscriptionView[];
};

export type ChangedSubscription = {
  id: string;
  name: string | null;
  url: string;
  events: (
    | 'chapter.published'
    | 'series.failed'
    | 'series.recovered'
    | 'job.completed'
    | 'job.failed'
    | 'service.down'
    | 'service.recovered'
    | 'review.opened'
    | 'chapter.newer_version'
  )[];
  tags: string[];
  manga_ids: string[];
  series: ChosenSeries[];
  format: 'standard' | 'discord' | 'ntfy' | 'gotify' | 'telegram' | 'apprise';
  disabled: boolean;
  last_delivery: LastDelivery | null;
  last_delivered_at: string | null;
  last_error: string | null;
  pending: number;
  created_at: string;
  warnings: string[];
  secret?: string;
};

export type SubscriptionChanges = {
  name?: string | null;
  events?: (
    | 'chapter.published'
    | 'series.failed'
    | 'series.recovered'
    | 'job.completed'
    | 'job.failed'
    | 'service.down'
    | 'service.recovered'
    | 'review.opened'
    | 'chapter.newer_version'
  )[];
  format?: 'standard' | 'discord' | 'ntfy' | 'gotify' | 'telegram' | 'apprise';
  tags?: string[];
  manga_ids?: string[];
  url?: string;
};

export type TerminusHealthIndicatorResult = {
  status: 'up' | 'degraded' | 'down';
  responseTime?: number;
  cachedResponse?: boolean;
};

export type TerminusHealthCheckResult = {
  status: 'error' | 'ok' | 'degraded' | 'shutting_down';
  info?: Record<string, TerminusHealthIndicatorResult & Record<string, unknown>> | null;
  error?: Record<string, TerminusHealthIndicatorResult & Record<string, unknown>> | null;
  details: Record<string, TerminusHealthIndicatorResult & Record<string, unknown>>;
};

export type ExpectedRelease = {
  id: string;
  manga_id: string;
  series_title: string;
  last_chapter: number | null;
  expected_at: string;
  has_time_of_day: boolean;
};

export type CalendarPage = {
  total: number;
  page: number;
  page_size: number;
  releases: ExpectedRelease[];
};

export type SeriesCounts = {
  idle: number;
  scanning: number;
  syncing: number;
  error: number;
};

export type RunningJob = {
  id: string;
  kind: 'sync' | 'batch';
  series_title: string;
  progress_pct: number;
  progress_message: string;
  is_upload_sent: boolean;
  waiting_for: string | null;
};

export type SyncingSeries = {
  id: string;
  series_title: string;
  sync_progress: Progress;
  chapters_in_flight: number[];
  seconds_left: number | null;
  waiting_for: string | null;
};

export type DamagedSeries = {
  id: string;
  series_title: string;
  damaged_files: number;
};

export type DayCount = {
  day: string;
  published: number;
  failed: number;
};

export type DelayBand = {
  up_to_minutes: number | null;
  chapters: number;
};

export type ServiceState = {
  key: string;
  name: string;
  state: 'up' | 'down' | 'throttled' | 'paused';
  reason?: string;
  detail?: string;
  since?: string;
  until?: string;
  keys?: string[];
  hosts?: string[];
};

export type Overview = {
  version: string;
  library: string;
  needs_manga_id: boolean;
  disk_free_bytes: number | null;
  disk_total_bytes: number | null;
  is_fleet: boolean;
  paused: boolean;
  series: SeriesCounts;
  series_needing_attention: number;
  series_lacking_chapters: number;
  open_reviews: number;
  chapters_waiting: number;
  chapters_failed: number;
  chapters_failed_in_jobs: number;
  finishing: number;
  job_count: number;
  jobs: RunningJob[];
  syncing: SyncingSeries[];
  damaged: DamagedSeries[];
  days: DayCount[];
  release_delays: DelayBand[];
  failing_watches: string[];
  services: ServiceState[];
  held_domains: ServiceState[];
  profile_problems: string[];
};

export type Probing = {
  probing: string[];
};

export type Routes = {
  'GET /archives/{token}': {
    takes: {
      path: {
        token: string;
      };
    };
    gives: Blob;
  };
  'POST /manga': { takes: { body: NewSeries }; gives: SeriesView };
  'GET /manga': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
        status?: 'idle' | 'scanning' | 'syncing' | 'error';
        source_domain?: string;
        title?: string;
        tag?: string;
        needs_attention?: 'true' | 'false';
        auto_sync_enabled?: 'true' | 'false';
        sort?: 'series_title' | 'last_synced_at' | 'priority' | 'created_at';
        order?: 'asc' | 'desc';
      };
    };
    gives: SeriesPage;
  };
  'PATCH /manga': { takes: { body: BulkEdit }; gives: BulkEdited };
  'POST /manga/bulk': { takes: { body: BulkSeries }; gives: BulkOutcome };
  'GET /manga/tags': { takes: object; gives: TagList };
  'POST /manga/retry-all': { takes: { body: RetryAll }; gives: RetriedCounts };
  'POST /manga/scan-all': { takes: { body: ScanAll }; gives: ScanCounts };
  'PUT /manga/update-domain': { takes: { body: DomainMove }; gives: MovedCount };
  'GET /manga/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: SeriesDetail;
  };
  'PUT /manga/{id}': {
    takes: {
      path: {
        id: string;
      };
      body: SeriesChanges;
    };
    gives: SeriesDetail;
  };
  'DELETE /manga/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Removed;
  };
  'POST /manga/{id}/force-scan': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: NewStatus;
  };
  'POST /manga/{id}/retry': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Retrying;
  };
  'POST /manga/{id}/notices/dismiss': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: SeriesDetail;
  };
  'GET /manga/{id}/chapters': {
    takes: {
      path: {
        id: string;
      };
      query?: {
        page?: number;
        page_size?: number;
      };
    };
    gives: ChapterPage;
  };
  'GET /manga/{id}/chapter-map': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: ChapterMap;
  };
  'POST /sources/preview': { takes: { body: NewSeries }; gives: Preview };
  'GET /library/unclaimed': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
      };
    };
    gives: FolderPage;
  };
  'POST /library/rename': { takes: { body: Renaming }; gives: RenameOutcome };
  'POST /manga/{id}/rename': {
    takes: {
      path: {
        id: string;
      };
      body: Renaming;
    };
    gives: RenameOutcome;
  };
  'POST /manga/{id}/move': {
    takes: {
      path: {
        id: string;
      };
      body: FolderMove;
    };
    gives: PathChange;
  };
  'POST /manga/{id}/verify': {
    takes: {
      path: {
        id: string;
      };
      body: Verification;
    };
    gives: VerifyOutcome;
  };
  'POST /manga/{id}/chapters/{number}/refetch': {
    takes: {
      path: {
        id: string;
        number: string;
      };
    };
    gives: NewStatus;
  };
  'GET /manga/{id}/cover': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Blob;
  };
  'POST /manga/import': {
    takes: {
      query?: {
        mode?: 'add' | 'update';
        dry_run?: 'true' | 'false';
      };
      body: Blob;
    };
    gives: ImportOutcome;
  };
  'GET /manga/export': { takes: object; gives: Blob };
  'GET /sources/search': {
    takes: {
      query: {
        title: string;
        source_domain?: string;
      };
    };
    gives: SearchResults;
  };
  'GET /sources/cover': {
    takes: {
      query: {
        url: string;
      };
    };
    gives: Blob;
  };
  'POST /matches': { takes: { body: NewMatch }; gives: MatchView };
  'GET /matches': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
      };
    };
    gives: MatchPage;
  };
  'GET /matches/{id}': {
    takes: {
      path: {
        id: string;
      };
      query?: {
        page?: number;
        page_size?: number;
        confidence?: 'likely' | 'none' | 'sure';
      };
    };
    gives: MatchDetail;
  };
  'DELETE /matches/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Removed;
  };
  'POST /matches/{id}/apply': {
    takes: {
      path: {
        id: string;
      };
      body: Application;
    };
    gives: Applied;
  };
  'POST /matches/{id}/cancel': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: MatchView;
  };
  'POST /matches/{id}/resume': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: MatchView;
  };
  'GET /reviews': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
        manga_id?: string;
        state?: 'open' | 'rejected';
      };
    };
    gives: ReviewPage;
  };
  'POST /reviews/{id}/approve': {
    takes: {
      path: {
        id: string;
      };
      body: Approval;
    };
    gives: ReviewView;
  };
  'POST /reviews/{id}/reject': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: ReviewView;
  };
  'GET /manga/{id}/chapters/{number}/pages': {
    takes: {
      path: {
        id: string;
        number: string;
      };
      query?: {
        from?: 'library' | 'source';
      };
    };
    gives: PageCount;
  };
  'GET /manga/{id}/chapters/{number}/pages/{page}': {
    takes: {
      path: {
        id: string;
        number: string;
        page: string;
      };
      query?: {
        from?: 'library' | 'source';
      };
    };
    gives: Blob;
  };
  'GET /domains': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
      };
    };
    gives: DomainPage;
  };
  'GET /domains/{domain}': {
    takes: {
      path: {
        domain: string;
      };
    };
    gives: DomainView;
  };
  'PUT /domains/{domain}': {
    takes: {
      path: {
        domain: string;
      };
      body: DomainChanges;
    };
    gives: DomainView;
  };
  'DELETE /domains/{domain}': {
    takes: {
      path: {
        domain: string;
      };
    };
    gives: DomainView;
  };
  'POST /pause': { takes: object; gives: PauseState };
  'POST /resume': { takes: object; gives: PauseState };
  'POST /sync-jobs': { takes: { body: NewSyncJob }; gives: SyncJobView };
  'GET /sync-jobs': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
        status?: 'pending' | 'scanning' | 'syncing' | 'completed' | 'failed';
      };
    };
    gives: SyncJobPage;
  };
  'GET /sync-jobs/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: SyncJobDetail;
  };
  'DELETE /sync-jobs/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Removed;
  };
  'POST /sync-jobs/{id}/retry': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: SyncJobView;
  };
  'POST /jobs': { takes: { body: NewBatchJob }; gives: BatchJobView };
  'GET /jobs': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
        status?: 'pending' | 'scrape_polling' | 'scrape_completed' | 'upload_polling' | 'completed' | 'failed';
      };
    };
    gives: BatchJobPage;
  };
  'GET /jobs/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: BatchJobView;
  };
  'DELETE /jobs/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Removed;
  };
  'POST /jobs/{id}/retry': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: BatchJobView;
  };
  'POST /manga/{id}/access': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: AccessCount;
  };
  'POST /nightly-sync/run': { takes: object; gives: NightlyStatus };
  'POST /nightly-sync/stop': { takes: object; gives: NightlyStatus };
  'GET /nightly-sync': { takes: object; gives: NightlyStatus };
  'GET /nightly-sync/queue': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
      };
    };
    gives: QueuePage;
  };
  'GET /workers': { takes: object; gives: WorkerList };
  'POST /keys': { takes: { body: NewKey }; gives: CreatedKey };
  'GET /keys': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
      };
    };
    gives: KeyPage;
  };
  'DELETE /keys/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Removed;
  };
  'GET /me': { takes: object; gives: Identity };
  'GET /activity': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
        manga_id?: string;
        type?: string;
        actor?: string;
        since?: string;
        until?: string;
        bulk_id?: string;
        before?: string;
      };
    };
    gives: ActivityPage;
  };
  'GET /activity/count': {
    takes: {
      query: {
        type: string;
        since: string;
        until?: string;
      };
    };
    gives: EntryCount;
  };
  'GET /activity/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: EntryDetail;
  };
  'POST /activity/{id}/undo': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Undone;
  };
  'GET /manga/{id}/chapters/{number}/timeline': {
    takes: {
      path: {
        id: string;
        number: string;
      };
    };
    gives: TimelineView;
  };
  'POST /webhooks/ping': { takes: object; gives: Heard };
  'POST /webhooks/scraper': { takes: { body: BatchHint }; gives: Heard };
  'POST /webhooks/uploader': { takes: { body: BatchHint }; gives: Heard };
  'POST /webhooks/source': { takes: { body: SourceHint }; gives: Heard };
  'POST /webhooks/subscriptions': { takes: { body: NewSubscription }; gives: CreatedSubscription };
  'GET /webhooks/subscriptions': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
      };
    };
    gives: SubscriptionPage;
  };
  'PUT /webhooks/subscriptions/{id}': {
    takes: {
      path: {
        id: string;
      };
      body: SubscriptionChanges;
    };
    gives: ChangedSubscription;
  };
  'DELETE /webhooks/subscriptions/{id}': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: Removed;
  };
  'POST /webhooks/subscriptions/{id}/test': {
    takes: {
      path: {
        id: string;
      };
    };
    gives: LastDelivery;
  };
  'GET /health': { takes: object; gives: TerminusHealthCheckResult };
  'GET /health/live': { takes: object; gives: TerminusHealthCheckResult };
  'GET /health/ready': { takes: object; gives: TerminusHealthCheckResult };
  'GET /metrics': { takes: object; gives: Blob };
  'GET /backup': { takes: object; gives: Blob };
  'GET /calendar': {
    takes: {
      query?: {
        page?: number;
        page_size?: number;
      };
    };
    gives: CalendarPage;
  };
  'GET /overview': { takes: object; gives: Overview };
  'POST /services/probe': { takes: object; gives: Probing };
  'GET /events': { takes: object; gives: Blob };
};
