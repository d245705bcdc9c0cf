/** The file ends before the image does. */
export class CutOffError extends Error {}

/** The bytes break the format's rules. The message says how, as a clause: "it has no image data". */
export class DamagedError extends Error {}
