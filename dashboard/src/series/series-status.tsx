import type { SeriesView } from '../api/schema';
import { Badge } from '../ui/badge';

export function SeriesStatus({ series }: { series: SeriesView }) {
  if (series.blocked) return <Badge tone="quiet">Blocked</Badge>;
  return (
    <span className="actions">
      {standingOf(series)}
      {!series.auto_sync_enabled && <Badge tone="quiet">Paused</Badge>}
    </span>
  );
}

function standingOf(series: SeriesView) {
  if (series.status === 'error') return <Badge tone="bad">Failed</Badge>;
  if (series.waiting_for) return <Badge tone="warn">Waiting</Badge>;
  if (series.status === 'syncing') return <Badge tone="busy">Fetching</Badge>;
  if (series.status === 'scanning') return <Badge tone="busy">Scanning</Badge>;
  if (series.damaged_files > 0) return <Badge tone="bad">Damaged files</Badge>;
  if (series.open_reviews > 0) return <Badge tone="warn">To review</Badge>;
  if (series.needs_attention) return <Badge tone="warn">Chapters lacking</Badge>;
  if (series.delayed_until) return <Badge tone="busy">Delayed</Badge>;
  if (!series.auto_sync_enabled) return null;
  if (!series.last_scanned_at) return <Badge tone="quiet">In line</Badge>;
  return <Badge tone="good">Up to date</Badge>;
}
