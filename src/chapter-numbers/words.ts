import { foldText } from './fold-text.js';

/** Words are separated by commas, and written as their language writes them. */
function words(...lists: string[]): readonly string[] {
  return lists.flatMap((list) => list.split(',')).map(foldText);
}

export const CHAPTER_WORDS = words(
  'chapter, chapters, chaper, chpater, chapte, chapt, chap, chpt, chp, ch',
  'capítulo, capítulos, capitolo, capítol, capitolul, cap, chapitre, chapitres, kapitel, kapittel, kapitola, kap',
  'hoofdstuk, rozdział, rozdz, fejezet, luku, poglavlje, glava, bölüm, bab, kabanata, chương, hồi',
  'глава, главы, гл, розділ, κεφάλαιο, الفصل, فصل, چپتر, פרק, अध्याय, অধ্যায়',
  'ตอนที่, ตอน, บทที่, チャプター, 챕터',
);

/** A chapter on most sites, but an arc of several chapters in some series. */
export const EPISODE_WORDS = words(
  'episode, episodes, episodio, episod, epis, epi, eps, ep, folge, odcinek',
  'эпизод, серия, выпуск, епізод, الحلقة, حلقة, قسمت, エピソード, 에피소드',
);

/** Words that number chapters in some series, and are part of a chapter's name in others. */
export const INSTALMENT_WORDS = words(
  'issue, no, nr, núm, número, number, act, acte, acto, stage, round, mission, lesson, file, case, scene, track',
  'night, quest, step, phase, level, log, story, tale, trick, spell, curse, punch, bout, verse',
);

export const VOLUME_WORDS = words(
  'volume, volumes, volumen, vol, vols, book, tome, tomo, tom, band, bd, cilt, jilid, kötet, tập, quyển',
  'livre, libro, livro, том, тома, книга, المجلد, مجلد, جلد, เล่มที่, เล่ม, 卷, 巻',
);

/** What else a title numbers: seasons, parts, versions, pages, dates, ranks. */
export const OTHER_COUNT_WORDS = words(
  'season, saison, temporada, temp, stagione, staffel, sezon, musim, mùa, сезон, الموسم, موسم, ซีซั่น, ซีซัน, ภาค',
  '시즌, シーズン, arc, arco, арка',
  'part, pt, parte, partie, teil, bagian, kısım, phần, część, часть, الجزء, جزء, พาร์ท, 파트, その',
  'version, ver, rev, page, pages, pg, year, top, of, id, post',
  'january, february, march, april, may, june, july, august, september, october, november, december',
  'jan, feb, mar, apr, jun, jul, aug, sep, sept, oct, nov, dec',
);

/** Entries outside the main story, which count among themselves. */
export const SIDE_WORDS = words(
  'side story, side stories, side, extra, extras, extra story, ex, special, specials, special story, sp, ss, bonus',
  'bonus story, after story, short story, omake, gaiden, bangaihen, spin off, one shot, interlude, prequel',
  'prologue, prolog, prólogo, epilogue, epilog, epílogo, afterword, annual',
  'especial, spécial, speciale, spesial, spezial, sonderkapitel, bonuskapitel, hors série, historia paralela',
  'história extra, histoire parallèle, nebengeschichte, cerita sampingan, ekstra, tambahan, özel, yan hikaye',
  'ngoại truyện, phiên ngoại, đặc biệt, dodatek, specjalny',
  'экстра, бонус, бонусная, спешл, спецвыпуск, спецглава, дополнительная, доп, побочная история, пролог, эпилог',
  'خاص, الخاص, إضافي, قصة جانبية, พิเศษ, ตอนพิเศษ, ไซด์สตอรี่',
  '番外, 番外篇, 番外編, 外传, 外傳, 外伝, 特别篇, 特別篇, 特別編, 特典, おまけ, 閑話, 后记, 後記',
  '외전, 번외, 번외편, 특별편, 후기, 프롤로그, 에필로그',
  'notice, announcement, hiatus, preview, teaser, trailer, promo, poll, contest, giveaway, anniversary, q a',
  'illustration, illustrations, artwork, fan art, gallery, profile, recap, update, note, notes',
  'aviso, anuncio, annonce, pengumuman, duyuru, thông báo, анонс, объявление, ประกาศ',
  '公告, 通知, 请假, 預告, 预告, お知らせ, 休載, 공지, 휴재',
);

/** Words that may also follow their number: "12. Bölüm", "5 глава". */
export const POSTFIX_WORDS = words(
  'bölüm, sezon, cilt, kısım, kapitel, band, staffel, teil, rozdział, tom, fejezet, kötet, luku, kapitola',
  'глава, том, сезон, часть, серия, эпизод, выпуск, розділ',
);

/** After a number, these make it an amount: "3 Days Later". */
export const AMOUNT_WORDS = words(
  'second, seconds, minute, minutes, hour, hours, day, days, night, nights, week, weeks, month, months, year, years',
  'page, pages, chapters, koma, million, views, likes, followers, subscribers, percent, times',
  'días, años, anos, jours, ans, tage, jahre, hari, tahun, gün, yıl, ngày, năm, дня, дней, года, лет',
);

/** After a chapter's number, these mark an entry about that milestone: "100화 기념". */
export const MILESTONE_WORDS = words('celebration, anniversary, 기념, 記念, 纪念, 紀念, 突破, 人気投票');

/** Chinese, Japanese and Korean put the unit after the number. */
export const UNITS = {
  chapter: '話话화회回',
  episode: '章集장편',
  instalment: '夜幕局节節訓譚',
  volume: '巻卷冊册권',
  other: '季部期年月日周週天時时分秒人位名歳岁万萬次页頁부기년월일주명위만탄',
} as const;

const UNSPACED_SCRIPTS = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}`;
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS}]`, 'u');

/** A pattern for a letter of a script whose words are set apart, so that a word cannot begin right after it. */
export const SPACED_LETTER = String.raw`[^\P{L}${UNSPACED_SCRIPTS}]`;

/** A pattern for any one of the words, whole. The words of a phrase may be joined by any punctuation, or none. */
export function anyWord(list: readonly string[]): string {
  const longestFirst = list.toSorted((a, b) => b.length - a.length);
  const patterns = longestFirst.map((word) => word.replaceAll(' ', '[ &_-]?'));
  const spaced = patterns.filter((pattern) => !UNSPACED.test(pattern));
  const unspaced = patterns.filter((pattern) => UNSPACED.test(pattern));
  const wholeWords = `(?<!${SPACED_LETTER})(?:${spaced.join('|')})(?!${SPACED_LETTER})`;
  return `(?:${[wholeWords, ...unspaced].join('|')})`;
}
