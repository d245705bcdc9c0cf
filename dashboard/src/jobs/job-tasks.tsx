import { useApi } from '../api/queries';
import type { TaskView } from '../api/schema';
import { Badge, type Tone } from '../ui/badge';
import { Loaded } from '../ui/loaded';
import { OutsideLink } from '../ui/outside-link';
import { Paged } from '../ui/paged';
import { Row } from '../ui/row';

const STATUSES: Record<TaskView['status'], [Tone, string]> = {
  pending: ['quiet', 'In line'],
  scraping: ['busy', 'Fetching'],
  scraped: ['busy', 'Fetched'],
  uploading: ['busy', 'Publishing'],
  completed: ['good', 'Published'],
  skipped: ['good', 'Already there'],
  failed: ['bad', 'Failed'],
};

export function JobTasks({ id }: { id: string }) {
  const job = useApi('GET /sync-jobs/{id}', { path: { id } });
  const list = (tasks: TaskView[]) => (
    <ul className="rows tight">
      {tasks.map(({ chapter_number: number, chapter_url: url, status, error }) => (
        <Row
          key={number}
          title={<OutsideLink url={url}>Chapter {number}</OutsideLink>}
          actions={<Badge tone={STATUSES[status][0]}>{STATUSES[status][1]}</Badge>}
        >
          {error && <small className="bad-text">{error}</small>}
        </Row>
      ))}
    </ul>
  );
  return (
    <Loaded query={job}>
      {({ tasks }) =>
        tasks.length > 0 ? <Paged items={tasks}>{list}</Paged> : <p className="muted">It has no chapters to fetch.</p>
      }
    </Loaded>
  );
}
