/** A reason not to start that the operator can mend. It is printed as it is, with no stack trace. */
export class StartupError extends Error {}
