/** Nothing of the file can be imported. */
export class UnreadableFileError extends Error {
  constructor(
    readonly line: number,
    reason: string,
  ) {
    super(`Line ${line}: ${reason}`);
  }
}

/** Spoils one row only. The message completes "<column> "<cell>"". */
export class UnreadableCellError extends Error {
  constructor(
    message: string,
    /** The item of a list that is to blame, which is then shown in place of the cell. */
    readonly item?: string,
  ) {
    super(message);
  }
}
