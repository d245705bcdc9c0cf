/** How sites head the rows of a series' details, in the languages that most of them use. */
export const LABELS = {
  status: words(`status, estado, statut, état, stato, durum, tình trạng, trạng thái, статус, الحالة, حالة, สถานะ,
    状态, 狀態, 状態, 連載状況, 상태`),
  author: words(`author, autor, auteur, yazar, pengarang, penulis, komikus, tác giả, автор, المؤلف, الكاتب, ผู้แต่ง,
    ผู้เขียน, 作者, 著者, 작가`),
  artist: words(`artist, dessinateur, ilustrador, ilustrator, çizer, sanatçı, seniman, họa sĩ, художник, الرسام,
    ผู้วาด, 作画, 그림`),
  otherTitles: words('alternativ, alternatif, other name, otros nombres, tên khác, diğer adları'),
};

function words(list: string): string[] {
  return list.split(',').map((word) => word.trim());
}
