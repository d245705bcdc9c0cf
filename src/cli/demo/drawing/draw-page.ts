import { type Box, Canvas, grow, INK, mix, type Point, WHITE } from './canvas.js';
import { Dice } from './dice.js';
import { drawFigure } from './figure.js';
import { drawText, sizeOfText, wrap } from './lettering.js';
import { drawScenery, type Look } from './scenery.js';

const [WIDTH, HEIGHT] = [600, 900];
const [MARGIN, GUTTER, BORDER] = [28, 18, 3];
const HEADER_HEIGHT = 56;
const ROWS = 3;
const ROW_HEIGHT = 254;
const SPEECH_SIZE = 11;

const SPEECHES = [
  'Did you hear that?',
  'We leave at dawn.',
  'This is not on the map!',
  'Just one more hill.',
  'I packed the wrong bag.',
  'Look! Over there!',
  'It was here yesterday.',
  'Tea first. Then the quest.',
  'Are we lost again?',
  'I have a plan. Mostly.',
  'Nobody told me that!',
  'So it begins...',
] as const;

export function drawPage(heading: string, pageNumber: number, look: Look): Canvas {
  const canvas = new Canvas(WIDTH, HEIGHT);
  const dice = new Dice(`${heading} ${pageNumber}`);
  drawText(canvas, [heading], [WIDTH / 2, HEADER_HEIGHT / 2], { size: 13, colour: INK });
  for (const panel of layOutPanels(dice)) {
    canvas.rectangle(grow(panel, BORDER), INK);
    canvas.within(panel, () => drawPanel(canvas, panel, look, dice));
  }
  drawText(canvas, [`${pageNumber}`], [WIDTH / 2, HEIGHT - 22], { size: 12, colour: INK });
  return canvas;
}

function layOutPanels(dice: Dice): Box[] {
  const width = WIDTH - 2 * MARGIN;
  const wideRow = Math.floor(dice.between(0, ROWS));
  return Array.from({ length: ROWS }).flatMap((_, row) => {
    const whole = { x: MARGIN, y: HEADER_HEIGHT + row * (ROW_HEIGHT + GUTTER), width, height: ROW_HEIGHT };
    if (row === wideRow) return [whole];
    const leftWidth = Math.round(width * dice.between(0.38, 0.58));
    const right = { ...whole, x: MARGIN + leftWidth + GUTTER, width: width - leftWidth - GUTTER };
    return [{ ...whole, width: leftWidth }, right];
  });
}

function drawPanel(canvas: Canvas, panel: Box, look: Look, dice: Dice): void {
  drawScenery(canvas, panel, { ...look, sky: mix(look.sky, WHITE, 0.45) }, dice);
  if (dice.between(0, 1) < 0.2) return;
  const radius = dice.between(24, 44);
  const x = panel.x + panel.width * dice.between(0.42, 0.58);
  drawFigure(canvas, [x, panel.y + panel.height - radius * 2], radius, dice.pick([look.accent, WHITE]), dice);
  drawBalloon(canvas, dice.pick(SPEECHES), [x, panel.y + 52]);
}

function drawBalloon(canvas: Canvas, speech: string, [x, y]: Point): void {
  const lines = wrap(speech, 12);
  const { width, height } = sizeOfText(lines, SPEECH_SIZE);
  const [radiusX, radiusY] = [width / 2 + 20, height / 2 + 18];
  const layers = [
    { colour: INK, rim: 2 },
    { colour: WHITE, rim: 0 },
  ];
  for (const { colour, rim } of layers) {
    canvas.ellipse([x, y], radiusX + rim, radiusY + rim, colour);
    for (const side of [-8, -4, 0, 4, 8]) {
      canvas.line([x + side, y + radiusY - 4], [x, y + radiusY + 16], 4 + 2 * rim, colour);
    }
  }
  drawText(canvas, lines, [x, y], { size: SPEECH_SIZE, colour: INK });
}
