/** Results go to standard output, for a person or as one JSON document. Problems go to standard error. */
export class Output {
  constructor(readonly isJson: boolean) {}

  result(data: object, text: string): void {
    if (this.isJson) console.log(JSON.stringify(data, null, 2));
    else if (text) console.log(text);
  }

  /** News of work that is under way. It keeps clear of a JSON document. */
  progress(line: string): void {
    this.progressStream.write(`${line}\n`);
  }

  get progressStream(): NodeJS.WriteStream {
    return this.isJson ? process.stderr : process.stdout;
  }

  error(message: string): void {
    console.error(message);
    this.result({ error: message }, '');
  }
}
