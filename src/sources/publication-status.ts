import { foldCase } from '../common/text/text.js';

export const PUBLICATION_STATUSES = ['ongoing', 'completed', 'hiatus', 'cancelled', 'unknown'] as const;

export type PublicationStatus = (typeof PUBLICATION_STATUSES)[number];

const WORDS: Record<Exclude<PublicationStatus, 'unknown'>, string> = {
  ongoing: `ongoing, publishing, updating, releasing, continuing, serializing, 進行中, 进行中, 连载中, 連載中, 连载, 連載,
    연재중, 연재, berjalan, berlangsung, masih berjalan, en curso, en emisión, emisión, publicándose, em andamento,
    em lançamento, ativo, en cours, in corso, laufend, devam ediyor, đang tiến hành, đang cập nhật, đang ra,
    продолжается, выходит, онгоинг, مستمر, مستمرة, ยังไม่จบ, en cours de publication, lançando, activo, güncel, devam etmekte,
    en marcha, publicando, онгоінг`,
  completed: `completed, complete, finished, ended, end, 已完成, 完結, 完结, 已完结, 已完結, 完結済み, 完了, 완결, tamat, selesai,
    completado, completo, finalizado, terminado, concluído, terminé, achevé, fini, completato, concluso, completata, conclusa, concluded, complété, bitmiş,
    abgeschlossen, tamamlandı, bitti, hoàn thành, đã hoàn thành, завершено, завершён, закончен, مكتمل, مكتملة, จบแล้ว`,
  hiatus: `hiatus, on hiatus, on hold, paused, 休載, 休載中, 休载, 休刊, 暂停, 暫停, 휴재, ditunda, pausado, en pausa, en espera,
    em pausa, hiato, em hiato, en pause, en attente, in pausa, pausiert, durduruldu, beklemede, tạm ngưng, tạm dừng,
    заморожено, приостановлен, متوقف, متوقفة`,
  cancelled: `cancelled, canceled, dropped, discontinued, axed, 打ち切り, 已取消, 中止, 腰斩, dibatalkan, dihentikan, cancelado,
    abandonado, dropado, annulé, abandonné, cancellato, interrotto, abgebrochen, iptal edildi, bırakıldı, đã hủy, заброшено,
    отменено, ملغي`,
};

/** Case, accents, spaces and symbols make no difference. */
function keyOf(word: string): string {
  return foldCase(word)
    .normalize('NFKD')
    .replace(/[^\p{L}]/gu, '');
}

const STATUS_BY_KEY = new Map(
  Object.entries(WORDS).flatMap(([status, words]) =>
    words.split(',').map((word) => [keyOf(word), status as PublicationStatus] as const),
  ),
);

/** The whole text must be a known word, so that "Not completed" or "Season 1 end" is never taken for finished. */
export function readPublicationStatus(text: string | null | undefined): PublicationStatus {
  return STATUS_BY_KEY.get(keyOf(text?.slice(0, 100) ?? '')) ?? 'unknown';
}
