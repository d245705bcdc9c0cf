import { useState } from 'react';
import { call } from '../api/client';
import type { SeriesDetail } from '../api/schema';
import { setOverride } from '../series/series-actions';
import { ActionButton } from '../ui/button';
import { ChapterInput } from '../ui/fields';
import { Form } from '../ui/form';
import type { FormValues } from '../ui/form-values';

export function GiveNumber({ series, url }: { series: SeriesDetail; url: string }) {
  const [isWarned, setWarned] = useState(false);
  const give = async (values: FormValues): Promise<string> => {
    const number = values.number('number');
    const { chapters } = await call('GET /manga/{id}/chapter-map', { path: { id: series.id } });
    if (!isWarned && chapters.some((chapter) => chapter.chapter_number === number)) {
      setWarned(true);
      throw new Error(`${number ?? ''} is taken by another chapter.`);
    }
    await setOverride(series, url, number);
    return `That entry is chapter ${number ?? ''}.`;
  };
  const ignore = (): Promise<string> => setOverride(series, url, null).then(() => 'That entry is ignored.');
  return (
    <>
      <Form
        verb={isWarned ? 'Give it anyway' : 'Give number'}
        look="usual"
        isInline
        submit={give}
        onChange={() => setWarned(false)}
      >
        <ChapterInput label="Chapter number" placeholder="Number" name="number" required />
      </Form>
      <ActionButton action={ignore}>Ignore</ActionButton>
    </>
  );
}
