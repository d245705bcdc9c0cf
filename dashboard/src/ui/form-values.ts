/** What a form's fields hold, by name. An empty field is undefined. */
export class FormValues {
  private readonly data: FormData;

  constructor(form: HTMLFormElement) {
    this.data = new FormData(form);
  }

  text(name: string): string | undefined {
    return this.all(name)[0]?.trim() || undefined;
  }

  number(name: string): number | undefined {
    const text = this.text(name);
    return text === undefined ? undefined : Number(text);
  }

  isChecked(name: string): boolean {
    return this.data.has(name);
  }

  list(name: string, separator = '\n'): string[] {
    const items = (this.text(name) ?? '').split(separator);
    return items.map((item) => item.trim()).filter(Boolean);
  }

  all(name: string): string[] {
    return this.data.getAll(name).filter((value) => typeof value === 'string');
  }
}
