import type { Field } from './profile.js';

/** For a child theme that has moved its title. The heading of a site's header is the site's name. */
export const LAST_RESORT_TITLES = [
  {
    selector: 'h1:not(:is(body > header, .site-header, #header, nav, aside, .logo) *, .logo, .site-title)',
    own_text: true,
  },
  { selector: 'meta[property="og:title"]', attribute: 'content' },
  'h1',
] satisfies Field;

/** A page that a script puts together from pieces. It may stand among ordinary ones. */
export const SCRAMBLED_PAGE =
  'div.displayImage, canvas:is([data-url], [data-src], [class*=page], [id*=page], [class*=chapter], [class*=image], [class*=img])';

/** A theme may put a lock in every row, and show it only in the paid ones. */
export const NOT_HIDDEN = ':not([hidden], .hidden, .d-none, [style*="display:none"], [style*="display: none"])';

/** How sites head the rows of a series' details, in the languages that most of them use. */
export const LABELS = {
  status: words(`status, estado, statut, état, stato, durum, tình trạng, trạng thái, статус, الحالة, حالة, สถานะ,
    状态, 狀態, 状態, 連載状況, 상태`),
  author: words(`author, autor, auteur, yazar, pengarang, penulis, komikus, tác giả, автор, المؤلف, الكاتب, ผู้แต่ง,
    ผู้เขียน, 作者, 著者, 작가`),
  artist: words(`artist, dessinateur, ilustrador, ilustrator, çizer, sanatçı, seniman, họa sĩ, художник, الرسام,
    ผู้วาด, 作画, 그림`),
  year: words('release, year, año, ano, année, lançamento, tahun, rilis, yıl'),
  otherTitles: words('alternativ, alternatif, other name, otros nombres, tên khác, diğer adları'),
};

function words(list: string): string[] {
  return list.split(',').map((word) => word.trim());
}
