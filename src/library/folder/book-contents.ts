import type { Range } from '../../chapter-numbers/ranges.js';
import type { Notice } from '../../model/notice.js';
import type { LibraryChapter, LibraryContents, LibraryVolume } from '../library.js';
import type { Book } from './folder.entities.js';

/** What a folder's books amount to. */
export function contentsOf(books: readonly Book[]): LibraryContents {
  return { chapters: books.flatMap(toChapter), volumes: volumesAmong(books), notices: noticesAbout(books) };
}

export function toChapter({ chapterNumber, name, sourceUrl }: Book): LibraryChapter[] {
  return chapterNumber === null ? [] : [{ number: chapterNumber, id: name, url: sourceUrl }];
}

/** A damaged one cannot be fetched again, so its chapters are. */
export function isWholeVolume({ kind, damage }: Book): boolean {
  return kind === 'volume' && damage === null;
}

function volumesAmong(books: readonly Book[]): LibraryVolume[] {
  const numbers = new Set(books.map(({ chapterNumber }) => chapterNumber));
  // Beside a "2-1", a "2-3" is the third part of chapter 2.
  const isPart = ([first, last]: Range): boolean => last < 10 && numbers.has(Number(`${first}.1`));
  return books.filter(isWholeVolume).map(({ name, holds }) => ({
    id: name,
    chapters: holds?.chapters.filter((range) => !isPart(range)) ?? [],
    volumes: holds?.volumes ?? [],
  }));
}

function noticesAbout(books: readonly Book[]): Notice[] {
  const notices = books
    .filter(({ kind }) => kind === 'unknown')
    .map(({ name }): Notice => ({
      kind: 'unnumbered_file',
      message: `"${name}" has no chapter number that can be read.`,
    }));
  const imageFolders = books.filter(({ isImageFolder }) => isImageFolder);
  if (imageFolders[0]) {
    const which = `${imageFolders.length} chapter(s), such as "${imageFolders[0].name}"`;
    notices.push({ kind: 'image_folder', message: `${which}, are folders of images, which Komga cannot show.` });
  }
  return notices;
}
