interface SeriesFacts {
  manga_id: string;
  series_title: string;
}

interface JobFacts extends SeriesFacts {
  job_id: string;
  kind: 'sync' | 'batch';
}

/** What can happen, and what is known about it. The fields are those that subscribers receive. */
export interface EventData {
  'chapter.published': SeriesFacts & { chapter_number: number; chapter_title: string | null };
  'series.failed': SeriesFacts & {
    id: string;
    failure_type: 'scan_failed' | 'sync_failed';
    error: string;
    consecutive_failures: number;
  };
  'series.recovered': SeriesFacts & { id: string };
  'review.opened': SeriesFacts & { review_id: string; reason: string; message: string; chapter_numbers: number[] };
  'chapter.newer_version': SeriesFacts & { chapter_number: number; chapter_url: string };
  'job.completed': JobFacts;
  'job.failed': JobFacts & { error: string };
  'service.down': { service: string; reason: string };
  /** With `is_untested`, nothing waits for it any more, so nothing could show whether it is back. */
  'service.recovered': { service: string; is_untested?: true };

  /** The uploader ran a batch, and created its chapters itself. */
  'batch.uploaded': { manga_id: string };
  /** Files of the series have been given other numbers. */
  'series.renumbered': { manga_id: string };
  /** Files of the series have been given other names. */
  'series.renamed': { manga_id: string };
  /** The series' folder has been moved, with its files. */
  'series.moved': { manga_id: string; folder: string; from?: string; actor?: string | null };
  /** A series' status or progress changed. */
  progress: SeriesFacts & {
    id: string;
    status: string;
    sync_progress: { total: number; completed: number; failed: number };
  };
  'job.progress': { job_id: string; kind: 'sync' | 'batch'; manga_id: string; status: string };
  /** It took these chapters or jobs their attempts to learn of an outage. */
  'outage.learnt': { subjects: string[] };
  'subscription.test': { message: string };
  'scan.started': { manga_id: string };
  /** A registered series' own scan has succeeded. */
  'scan.ended': {
    manga_id: string;
    started_at: string | null;
    previous_scan_at: string | null;
    domains_grown: string[];
    domains_with_release: string[];
  };
  /** A series' scan and the chapters that it found have all ended, or were called off. */
  'round.ended': { manga_id: string; outcome: 'completed' | 'failed' | 'cancelled' };
  'series.blocked': { manga_id: string };
  'series.removed': { manga_id: string };
  /** The server starts with another kind of library than before. */
  'library.switched': { kind: string };
  /** `host` is what URLs get: `to`, perhaps with `www.` or a port. */
  'domain.moved': { from: string; to: string; host: string };
  'stage.ended': { stage: 'scan' | 'fetch' | 'publish'; duration_ms: number };
  'chapter.ended': {
    manga_id: string;
    outcome: 'completed' | 'skipped' | 'failed';
    waited_ms: number;
    /** For a new release that we published: the time since the source released it, if it says when. */
    since_release_ms?: number;
  };
}

export type EventType = keyof EventData;

export type ProductEvent<Type extends EventType = EventType> = {
  [Each in Type]: { id: string; type: Each; timestamp: string; data: EventData[Each] };
}[Type];

/** The types that can be subscribed to from outside. */
export const PUBLIC_EVENT_TYPES = [
  'chapter.published',
  'series.failed',
  'series.recovered',
  'job.completed',
  'job.failed',
  'service.down',
  'service.recovered',
  'review.opened',
  'chapter.newer_version',
] as const satisfies EventType[];

export type PublicEventType = (typeof PUBLIC_EVENT_TYPES)[number];

/** Whether `GET /events` carries it. */
export function isShownLive({ type }: ProductEvent): boolean {
  return type === 'progress' || type === 'job.progress' || (PUBLIC_EVENT_TYPES as readonly string[]).includes(type);
}

/** What may come by the thousand, and can wait. A recovery keeps its place after the trouble that it ends. */
export const GOOD_NEWS: readonly EventType[] = ['chapter.published', 'job.completed'];
