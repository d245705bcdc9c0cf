import { Canvas, WHITE } from './canvas.js';
import { Dice } from './dice.js';
import { drawFigure } from './figure.js';
import { drawText, wrap } from './lettering.js';
import { drawScenery, type Look } from './scenery.js';

const COVER = { x: 0, y: 0, width: 420, height: 600 };

export function drawCover(title: string, look: Look): Canvas {
  const canvas = new Canvas(COVER.width, COVER.height);
  const dice = new Dice(title);
  drawScenery(canvas, COVER, look, dice);
  drawFigure(canvas, [COVER.width * dice.between(0.28, 0.72), 450], 46, look.accent, dice);

  const [lines, centre] = [wrap(title, 10), [COVER.width / 2, 125] as const];
  drawText(canvas, lines, centre, { size: 38, weight: 0.4, colour: look.land });
  drawText(canvas, lines, centre, { size: 38, weight: 0.2, colour: WHITE });
  return canvas;
}
