import { type Box, type Canvas, type Colour, mix, WHITE } from './canvas.js';
import type { Dice } from './dice.js';

const SKY_BANDS = 12;
const RIDGES = 3;

/** How far each kind of land rises, from 0 to 1, at a distance that is counted in panel heights. */
const LANDSCAPES = {
  mountains: (at: number) => 0.8 * zigzag(at * 2.1) + 0.2 * zigzag(at * 7.3),
  dunes: (at: number) => 0.4 + 0.3 * Math.sin(at * 7),
  sea: (at: number) => 0.35 - 0.2 * Math.abs(Math.sin(at * 26)),
  city: (at: number) => Math.abs(Math.sin(Math.floor(at * 13) ** 2)),
  forest: (at: number) => 0.2 + 0.5 * zigzag(at * 15) + 0.2 * Math.sin(at * 6),
};

/** What sets one series' pictures apart from another's. */
export interface Look {
  landscape: keyof typeof LANDSCAPES;
  sky: Colour;
  horizon: Colour;
  land: Colour;
  accent: Colour;
}

export function drawScenery(canvas: Canvas, box: Box, look: Look, dice: Dice): void {
  const { x, y, width, height } = box;
  const bandHeight = Math.ceil((height * 0.8) / SKY_BANDS);
  for (let band = 0; band < SKY_BANDS; band++) {
    const colour = mix(look.sky, look.horizon, band / (SKY_BANDS - 1));
    canvas.rectangle({ x, y: y + band * bandHeight, width, height: bandHeight }, colour);
  }

  const sun = [x + width * dice.between(0.2, 0.8), y + height * dice.between(0.45, 0.52)] as const;
  canvas.circle(sun, height * 0.12, mix(look.horizon, WHITE, 0.7));

  for (let ridge = 1; ridge <= RIDGES; ridge++) {
    const foot = y + height * (0.6 + 0.12 * ridge);
    const shift = dice.between(0, 10);
    const outline = (at: number): number => foot - height * 0.2 * LANDSCAPES[look.landscape](at / height + shift);
    canvas.below(box, outline, mix(look.horizon, look.land, 0.25 + (0.75 * ridge) / RIDGES));
  }
}

function zigzag(at: number): number {
  return Math.abs((at % 1) * 2 - 1);
}
