import { ONCE, WHOLE } from './promises.js';

export function checkChapters({ allSeries, library, findings }) {
  for (const series of allSeries) {
    const chapters = library.chaptersOf(series);
    for (const number of series.numbers) {
      const copies = chapters.filter((chapter) => chapter.number === number).length;
      if (copies !== 1) findings.add(ONCE, `The library has ${copies} copies of ${series.nameOf(number)}.`);
    }
    for (const { number, isWhole } of chapters) {
      if (!series.numbers.includes(number)) findings.add(ONCE, `The source never had ${series.nameOf(number)}.`);
      else if (!isWhole) findings.add(WHOLE, `The pages of ${series.nameOf(number)} are not the source's.`);
    }
  }
  for (const name of library.strangers(allSeries)) findings.add(ONCE, `The folder ${name} belongs to no series.`);
}
