import type { Overview } from '../api/schema';
import { count } from '../format';
import { Callout } from '../ui/callout';
import { Icon } from '../ui/icon';
import { Card } from '../ui/layout';
import { Skeleton } from '../ui/loaded';
import { Row } from '../ui/row';
import { useProblems } from './use-problems';

export function Attention({ overview, isQuietWhenWell }: { overview: Overview; isQuietWhenWell?: boolean }) {
  const { problems, isComplete, error } = useProblems(overview);
  if (problems.length === 0) {
    if (isQuietWhenWell) return null;
    if (error) return <Callout tone="warn">Not everything could be checked. {error.message}</Callout>;
    if (!isComplete) return <Skeleton />;
    return (
      <Callout tone="good">
        <strong>All is well.</strong> Nothing needs your attention.
      </Callout>
    );
  }
  const total = problems.reduce((sum, { standsFor = 1 }) => sum + standsFor, 0);
  return (
    <Card title={`${count(total, 'thing needs', 'things need')} attention`}>
      <ul className="rows">
        {problems.map(({ key, tone, title, cause, remedy }) => (
          <Row
            key={key}
            title={title}
            actions={remedy}
            lead={
              <span className={`mark ${tone}`}>
                <Icon name={tone === 'bad' ? 'alert' : 'wait'} />
              </span>
            }
          >
            <p className="muted">{cause}</p>
          </Row>
        ))}
      </ul>
    </Card>
  );
}
