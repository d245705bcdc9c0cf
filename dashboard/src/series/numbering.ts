import type { SeriesView } from '../api/schema';
import { oneOf } from '../route';
import type { FormValues } from '../ui/form-values';

const NUMBERINGS = {
  as_listed: 'As the source lists them',
  continuous: 'Seasons or volumes end to end',
  position: 'By their place in the list',
};
const EXTRAS = { skip: 'Leave out', between: 'Place between their neighbours' };

/** What the three fields need, on the page that adds a series and in its settings. */
export const NUMBERING_FIELDS = {
  numbering: { label: 'Numbers', choices: NUMBERINGS },
  number_offset: { label: 'Add to each number', hint: 'Such as 50, or -20.', type: 'number', step: 'any' },
  extras: { label: 'Entries with no number', hint: 'Such as prologues and side stories.', choices: EXTRAS },
};

export function readNumbering(values: FormValues): Partial<Pick<SeriesView, keyof typeof NUMBERING_FIELDS>> {
  return {
    numbering: oneOf(NUMBERINGS, values.text('numbering') ?? null),
    number_offset: values.number('number_offset') ?? 0,
    extras: oneOf(EXTRAS, values.text('extras') ?? null),
  };
}
