// The promises that a run holds the product to. Findings are listed under them.
export const ONCE = 'each chapter is there exactly once';
export const WHOLE = 'each chapter is whole';
export const QUESTIONS = 'only a lie is asked about, and once';
export const NOT_STUCK = 'no status is stuck';
export const VISIBLE = 'what stands in the way is shown, for as long as it does';
export const PROGRESS = 'progress adds up';
export const EVENTS = 'owed events are delivered';
export const TIDY = 'no temporary file is left';
export const ANSWERS = 'the server stays up and answers';
