/** What scripts can rely on. `docs/command-line.md` and `--help` list them. */
export const EXIT = {
  ok: 0,
  /** Something, or a part of it, failed or was refused. */
  failed: 1,
  /** The command line itself is wrong, and nothing was done. */
  usage: 2,
  /** The server or a source cannot be reached just now. Trying later may work. */
  unavailable: 3,
  // As shells report them: 128 and the signal's number.
  SIGHUP: 129,
  SIGINT: 130,
  SIGTERM: 143,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Ends a command. It is printed as it is, with no stack trace. */
export class CommandError extends Error {
  constructor(
    message: string,
    readonly exitCode: ExitCode = EXIT.failed,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export class UsageError extends CommandError {
  constructor(message: string) {
    super(message, EXIT.usage);
  }
}
