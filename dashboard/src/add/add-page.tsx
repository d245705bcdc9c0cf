import { Icon } from '../ui/icon';
import { Page } from '../ui/layout';
import { Only } from '../ui/only';
import { AddSeries } from './add-series';

export function AddPage() {
  return (
    <Page
      title="Add a series"
      lead="Type its title, or paste the URL of its page. Nothing is stored until you have seen the preview."
    >
      <AddSeries />
    </Page>
  );
}

export function AddLink() {
  return (
    <Only>
      <a className="button primary" href="#/add">
        <Icon name="plus" />
        Add a series
      </a>
    </Only>
  );
}
