import type { Mention } from './mentions.js';
import { SERIES_MARK } from './series-names.js';
import { anyWord, MILESTONE_WORDS, SIDE_WORDS } from './words.js';

const SIDE_WORD = anyWord(SIDE_WORDS);
const ANYWHERE = new RegExp(SIDE_WORD, 'u');
const AT_END = new RegExp(String.raw`${SIDE_WORD}[\p{P} ]{0,4}[第제]? ?$`, 'u');
const AS_HEADING = new RegExp(String.raw`^[${SERIES_MARK}\p{P} ]{0,6}${SIDE_WORD} ?[:\])-]`, 'u');
const MILESTONE = new RegExp(`^ ?${anyWord(MILESTONE_WORDS)}`, 'u');

const ENDS_NAME = String.raw`(?= ?(?:$|[^\p{L} ]|vol))`;
/** A side word that clings to the number, or one that can mean nothing else there and ends the title. */
const ATTACHED_EXTRA = new RegExp(
  [
    String.raw`^[.,]?(?!prolog|epilog)${SIDE_WORD}${ENDS_NAME}`,
    String.raw`^[.,](?:extra|omake|special)(?:vol|\b)`,
    String.raw`^(?:-| ?(?=specialvol))(?:extra|omake|bonus|special)${ENDS_NAME}`,
    String.raw`^ [([]?(?:extra|omake|bonus)[)\]]?(?= ?(?:$|[([:]|vol))`,
    String.raw`^(?: [([][^)\]]*[)\]])+ [([](?:extra|omake|bonus)[)\]]`,
  ].join('|'),
  'u',
);
/** After "Chapter 180", these would be its name: sites number side stories on from the last chapter. */
const EXTRA_OF_BARE_NUMBER =
  /^ [([]?(?:extras?|omakes?|specials?|side story|bonus chapter)(?: \d)?[)\]]?(?= ?(?:$|[([]))/;
const BEFORE_VOLUME = new RegExp(`${SIDE_WORD} ?n?$`, 'u');
const ONLY_SIDE_WORD = new RegExp(String.raw`^ ${SIDE_WORD}(?: ?\p{P}|$)`, 'u');
const ENGLISH_ORDINAL = /^(?:st|nd|rd|th) /;

/** Few side stories run longer, so a higher number after a side story's count belongs to the main story. */
const MAX_SIDE_STORY_CHAPTERS = 9;

export function mentionsSideStory(text: string): boolean {
  return ANYWHERE.test(text);
}

export function endsWithSideWord(text: string): boolean {
  return AT_END.test(text);
}

/** Whether the number counts side stories or their chapters: "Extra 2", "Side Story Chapter 3", "007.extra". */
export function isSideCount(mention: Mention, previous: Mention | undefined): boolean {
  if (mention.kind === 'side') return true;
  if (isMilestone(mention)) return true;
  // A fraction places the entry in the main story: "Bonus Chapter 12.5".
  if (/[.,]\d/.test(mention.digits)) return false;
  // Chapter 0 is the place for a prologue or an extra.
  if (Number(mention.digits) > 0 && ATTACHED_EXTRA.test(mention.after)) return true;
  if (!mention.kind && /^0+[1-9]/.test(mention.digits) && EXTRA_OF_BARE_NUMBER.test(mention.after)) return true;
  // "Annual v2c6"
  if (previous && previous.kind !== 'side' && mention.gap.trim() === '' && BEFORE_VOLUME.test(previous.gap)) {
    return true;
  }
  if (previous?.kind === 'side') {
    const continuesCount = mention.gap.trim() === '' || mention.kind === 'episode';
    return continuesCount && Number(mention.digits) <= MAX_SIDE_STORY_CHAPTERS;
  }
  return endsWithSideWord(mention.gap) || (previous === undefined && AS_HEADING.test(mention.gap));
}

/** An entry about a chapter, and not that chapter: "100화 기념", "100th Episode Special". */
function isMilestone({ prefix, suffix, after }: Mention): boolean {
  if (prefix) return false;
  return MILESTONE.test(after) || (ENGLISH_ORDINAL.test(suffix) && ONLY_SIDE_WORD.test(after));
}
