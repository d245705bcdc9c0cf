import { type Canvas, type Colour, INK, type Point } from './canvas.js';
import type { Dice } from './dice.js';

const SKIN: Colour = [255, 232, 208];
const OUTLINE = 2.5;

/** A traveller from the waist up. Everything is measured in radii of the head, from its centre. */
export function drawFigure(canvas: Canvas, [x, y]: Point, radius: number, coat: Colour, dice: Dice): void {
  const at = (across: number, down: number): Point => [x + across * radius, y + down * radius];
  const limb = (from: Point, to: Point, thickness: number, colour: Colour): void => {
    canvas.line(from, to, thickness * radius + 2 * OUTLINE, INK);
    canvas.line(from, to, thickness * radius, colour);
  };
  const facing = dice.pick([-1, 1]);

  const hand = at(facing * 1.7, dice.pick([0.5, 1.3, 2.6]));
  limb(at(facing * 0.6, 1.7), hand, 0.5, coat);
  limb(hand, hand, 0.55, SKIN);
  limb(at(0, 1.7), at(0, 6), 1.8, coat);

  canvas.circle(at(0, -0.12), radius * 1.14, INK);
  limb(at(0, 0.1), at(0, 0.1), 1.85, SKIN);
  for (const across of [-0.55, 0, 0.55]) canvas.ellipse(at(across, -0.6), radius * 0.45, radius * 0.36, INK);
  for (const side of [-1, 1]) canvas.ellipse(at(side * 0.36 + facing * 0.12, 0.15), radius * 0.09, radius * 0.16, INK);

  const mouthOpening = dice.pick([0.04, 0.04, 0.13]);
  canvas.ellipse(at(facing * 0.12, 0.6), radius * 0.17, radius * mouthOpening, INK);
}
