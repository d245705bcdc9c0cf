import { AddLink } from '../add/add-page';
import { Welcome } from '../add/welcome';
import { useApi } from '../api/queries';
import type { Overview } from '../api/schema';
import { Page } from '../ui/layout';
import { Loaded } from '../ui/loaded';
import { Attention } from './attention';
import { DailyChart } from './daily-chart';
import { DelayChart } from './delay-chart';
import { FetchingNow } from './fetching-now';
import { Health } from './health';
import { seriesTotal, Totals } from './totals';

export function OverviewPage() {
  return <Loaded query={useApi('GET /overview')}>{(overview) => <Content overview={overview} />}</Loaded>;
}

function Content({ overview }: { overview: Overview }) {
  if (seriesTotal(overview) + overview.job_count + overview.jobs.length === 0) {
    return (
      <Welcome>
        <Attention overview={overview} isQuietWhenWell />
      </Welcome>
    );
  }
  return (
    <Page title="Overview" actions={<AddLink />}>
      <Attention overview={overview} />
      <Totals overview={overview} />
      <div className="columns">
        <div>
          <FetchingNow overview={overview} />
          <DailyChart month={overview.days} />
          <DelayChart bands={overview.release_delays} />
        </div>
        <Health overview={overview} />
      </div>
    </Page>
  );
}
