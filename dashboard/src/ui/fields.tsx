import { type ComponentProps, type ReactNode, useId } from 'react';

const MAX_CHAPTER_NUMBER = 1_000_000;

interface Labelled {
  label: string;
  hint?: string;
}

type Control = (ids: { id: string; 'aria-describedby'?: string }) => ReactNode;

function Field({ label, hint, control }: Labelled & { control: Control }) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, 'aria-describedby': hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function Input({ label, hint, ...rest }: Labelled & ComponentProps<'input'>) {
  const plain = { autoComplete: 'off', autoCapitalize: 'off', spellCheck: false };
  return <Field label={label} hint={hint} control={(ids) => <input {...plain} {...ids} {...rest} />} />;
}

export function ChapterInput(props: Labelled & ComponentProps<'input'>) {
  return <Input type="number" min={0} max={MAX_CHAPTER_NUMBER} step="any" {...props} />;
}

export function TextArea({ label, hint, ...rest }: Labelled & ComponentProps<'textarea'>) {
  return (
    <Field label={label} hint={hint} control={(ids) => <textarea rows={3} spellCheck={false} {...ids} {...rest} />} />
  );
}

/** `choices` has each value with its label. */
export function Select({
  label,
  hint,
  choices,
  ...rest
}: Labelled & ComponentProps<'select'> & { choices: Record<string, string> }) {
  const control: Control = (ids) => (
    <select {...ids} {...rest}>
      {Object.entries(choices).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
  return <Field label={label} hint={hint} control={control} />;
}

export function Checkbox({ label, hint, ...rest }: Labelled & ComponentProps<'input'>) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...rest} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}
