import { linkTo } from '../route';

export function SeriesLink({ series: { id, series_title: title } }: { series: { id: string; series_title: string } }) {
  return (
    <a className="series-link" href={linkTo(`series/${id}`)}>
      <bdi>{title}</bdi>
    </a>
  );
}
