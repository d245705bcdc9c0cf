import { foldText } from '../../chapter-numbers/fold-text.js';

export type Unit = 'second' | 'minute' | 'hour' | 'day' | 'week' | 'month' | 'year';

export type Meaning =
  /** `count` is for a word that holds its own number, such as the Arabic for "two days". */
  | { kind: 'unit'; unit: Unit; count?: number }
  /** A whole answer: "yesterday". */
  | { kind: 'moment'; unit: Unit; count: number }
  | { kind: 'past' | 'future' | 'filler' };

const UNITS: Record<Unit, string> = {
  second: `s, sec, secs, second, seconds, seg, segundo, segundos, seconde, secondes, secondo, secondi, sekunde,
    sekunden, seconden, sekund, sekundy, sekundę, saniye, detik, giây, сек, секунду, секунды, секунди, секунд,
    ثانية, ثوان, ثواني, วินาที, 秒, 秒钟, 秒鐘, 초`,
  minute: `m, min, mins, minute, minutes, minuto, minutos, minuti, minuten, minuut, minut, minuty, minutę, dakika, dk,
    menit, mnt, phút, мин, минуту, минуты, минут, хвилину, хвилини, хвилин, دقيقة, دقائق, นาที, 分, 分钟, 分鐘, 분`,
  hour: `h, hr, hrs, hour, hours, hora, horas, heure, heures, ora, ore, stunde, stunden, std, uur, godz, godzinę,
    godziny, godzin, saat, jam, giờ, tiếng, ч, час, часа, часов, годину, години, годин, ساعة, ساعات, ชั่วโมง,
    時間, 小时, 小時, 시간`,
  day: `d, day, days, día, días, j, jour, jours, giorno, giorni, tag, tage, tagen, dag, dagen, dzień, dni, gün, hari,
    ngày, дн, день, дня, дней, дні, днів, يوم, يوما, أيام, วัน, 日, 天, 일`,
  week: `w, wk, wks, week, weeks, sem, semana, semanas, semaine, semaines, settimana, settimane, woche, wochen, weken,
    tydzień, tygodnie, tygodni, hafta, minggu, pekan, tuần, нед, неделю, недели, недель, тиждень, тижні, тижнів,
    أسبوع, أسبوعا, أسابيع, สัปดาห์, อาทิตย์, 週間, 週, 周, 星期, 个星期, 個星期, 주, 주일`,
  month: `mo, mos, month, months, mes, meses, mois, mese, mesi, monat, monate, monaten, maand, maanden, miesiąc,
    miesiące, miesięcy, ay, bulan, tháng, мес, месяц, месяца, месяцев, місяць, місяці, місяців, شهر, شهرا, أشهر, شهور,
    เดือน, ヶ月, ヵ月, か月, カ月, ケ月, 个月, 個月, 月, 개월, 달`,
  year: `y, yr, yrs, year, years, año, años, an, ans, année, années, anno, anni, jahr, jahre, jahren, jaar, rok, lata,
    lat, yıl, sene, tahun, năm, год, года, лет, рік, роки, років, سنة, سنوات, عام, عاما, أعوام, ปี, 年, 년`,
};

const COUNTED_UNITS: [count: number, unit: Unit, words: string][] = [
  [1, 'hour', 'sejam'],
  [1, 'day', 'sehari'],
  [1, 'week', 'seminggu'],
  [1, 'month', 'sebulan'],
  [1, 'year', 'setahun'],
  [2, 'second', 'ثانيتين'],
  [2, 'minute', 'دقيقتين'],
  [2, 'hour', 'ساعتين'],
  [2, 'day', 'يومين'],
  [2, 'week', 'أسبوعين'],
  [2, 'month', 'شهرين'],
  [2, 'year', 'سنتين, عامين'],
];

const MOMENTS: [count: number, unit: Unit, words: string][] = [
  [
    0,
    'second',
    `now, just now, ahora, agora, maintenant, à l'instant, adesso, jetzt, gerade eben, şimdi, az önce, baru saja,
      sekarang, vừa xong, bây giờ, сейчас, только что, щойно, الآن, เมื่อสักครู่, たった今, 刚刚, 剛剛, 방금`,
  ],
  [
    0,
    'day',
    `today, hoy, hoje, aujourd'hui, oggi, heute, vandaag, dzisiaj, dziś, bugün, hari ini, hôm nay, сегодня, сьогодні,
      اليوم, วันนี้, 今日, 本日, 今天, 오늘`,
  ],
  [
    1,
    'day',
    `yesterday, ayer, ontem, hier, ieri, gestern, gisteren, wczoraj, dün, kemarin, hôm qua, вчера, вчора, учора, أمس,
      الأمس, เมื่อวาน, 昨日, 昨天, 어제`,
  ],
  [
    2,
    'day',
    `day before yesterday, anteayer, antier, anteontem, avant-hier, l'altro ieri, vorgestern, eergisteren,
      przedwczoraj, evvelsi gün, kemarin dulu, hôm kia, позавчера, позавчора, أول أمس, เมื่อวานซืน, 一昨日, 前天,
      그저께, 그제`,
  ],
];

const MARKERS = {
  past: `ago, last, hace, há, atrás, il y a, fa, vor, geleden, temu, önce, lalu, trước, назад, тому, منذ, قبل,
    ที่แล้ว, ที่ผ่านมา, ก่อน, 前, 전`,
  future: `in, next, left, from now, en, dentro, em, dans, tra, fra, over, za, sonra, lagi, dalam, sau, nữa, через, بعد,
    خلال, อีก, ใน, 后, 後, 후`,
  filler: `a, one, about, un, una, uno, une, um, uma, ein, einem, einer, een, bir, satu, một, yang, واحد, واحدة, 一, 한`,
};

/** Folded, with apostrophes and hyphens as spaces: the form in which phrases are compared. */
export function plainWords(text: string): string {
  return foldText(text).replace(/['’-]/g, ' ');
}

function entries(words: string, meaning: Meaning): [string, Meaning][] {
  return words.split(',').map((word) => [plainWords(word), meaning]);
}

export const MEANINGS: ReadonlyMap<string, Meaning> = new Map([
  ...Object.entries(UNITS).flatMap(([unit, words]) => entries(words, { kind: 'unit', unit: unit as Unit })),
  ...COUNTED_UNITS.flatMap(([count, unit, words]) => entries(words, { kind: 'unit', unit, count })),
  ...MOMENTS.flatMap(([count, unit, words]) => entries(words, { kind: 'moment', unit, count })),
  ...entries(MARKERS.past, { kind: 'past' }),
  ...entries(MARKERS.future, { kind: 'future' }),
  ...entries(MARKERS.filler, { kind: 'filler' }),
]);
