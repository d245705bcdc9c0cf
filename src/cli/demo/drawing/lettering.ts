import type { Canvas, Colour, Point } from './canvas.js';

const GLYPH_WIDTH = 4;
const GLYPH_HEIGHT = 6;
const ADVANCE = 5.8;
const LINE_SPACING = 1.5;

/** Pen strokes, with commas between. Each is a row of points on the glyph's grid: "36" is 3 across and 6 down. */
const GLYPHS: Partial<Record<string, string>> = {
  A: '06 20 46, 14 34',
  B: '03 33 44 45 36 06 00 30 41 42 33',
  C: '41 30 10 01 05 16 36 45',
  D: '00 20 42 44 26 06 00',
  E: '40 00 06 46, 03 33',
  F: '40 00 06, 03 33',
  G: '41 30 10 01 05 16 36 45 43 23',
  H: '00 06, 40 46, 03 43',
  I: '10 30, 20 26, 16 36',
  J: '40 45 36 16 05',
  K: '00 06, 40 03 46',
  L: '00 06 46',
  M: '06 00 23 40 46',
  N: '06 00 46 40',
  O: '10 30 41 45 36 16 05 01 10',
  P: '06 00 30 41 42 33 03',
  Q: '10 30 41 45 36 16 05 01 10, 24 47',
  R: '06 00 30 41 42 33 03, 23 46',
  S: '41 30 10 01 02 13 33 44 45 36 16 05',
  T: '00 40, 20 26',
  U: '00 05 16 36 45 40',
  V: '00 26 40',
  W: '00 16 22 36 40',
  X: '00 46, 40 06',
  Y: '00 23 40, 23 26',
  Z: '00 40 06 46',
  0: '10 30 41 45 36 16 05 01 10',
  1: '11 20 26, 16 36',
  2: '01 10 30 41 42 06 46',
  3: '01 10 30 41 42 33 23, 33 44 45 36 16 05',
  4: '36 30 04 44',
  5: '40 00 03 32 43 45 36 16 05',
  6: '30 10 01 05 16 36 45 44 33 03',
  7: '00 40 16',
  8: '13 02 01 10 30 41 42 33 13 04 05 16 36 45 44 33',
  9: '43 13 02 01 10 30 41 45 36 16',
  '.': '16 16',
  '!': '20 24, 26 26',
  '?': '01 10 30 41 42 23 24, 26 26',
  '-': '13 33',
};

export interface Pen {
  /** The height of a letter. */
  size: number;
  colour: Colour;
  /** A stroke's thickness, as a share of the size. */
  weight?: number;
}

export function sizeOfText(lines: readonly string[], size: number): { width: number; height: number } {
  const longest = Math.max(...lines.map((line) => line.length));
  return {
    width: (((longest - 1) * ADVANCE + GLYPH_WIDTH) * size) / GLYPH_HEIGHT,
    height: ((lines.length - 1) * LINE_SPACING + 1) * size,
  };
}

/** In capitals, centred on a point. */
export function drawText(canvas: Canvas, lines: readonly string[], [centreX, centreY]: Point, pen: Pen): void {
  const top = centreY - sizeOfText(lines, pen.size).height / 2;
  for (const [row, line] of lines.entries()) {
    let x = centreX - sizeOfText([line], pen.size).width / 2;
    for (const character of line.toUpperCase()) {
      drawGlyph(canvas, character, [x, top + row * LINE_SPACING * pen.size], pen);
      x += (ADVANCE * pen.size) / GLYPH_HEIGHT;
    }
  }
}

export function wrap(text: string, maxLength: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < maxLength) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

function drawGlyph(canvas: Canvas, character: string, [left, top]: Point, { size, colour, weight = 0.15 }: Pen): void {
  const unit = size / GLYPH_HEIGHT;
  for (const stroke of GLYPHS[character]?.split(', ') ?? []) {
    const points = stroke.split(' ').map((at): Point => [left + Number(at[0]) * unit, top + Number(at[1]) * unit]);
    for (const [index, point] of points.entries()) {
      const next = points[index + 1];
      if (next) canvas.line(point, next, size * weight, colour);
    }
  }
}
