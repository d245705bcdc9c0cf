export type Colour = readonly [red: number, green: number, blue: number];
export type Point = readonly [x: number, y: number];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const INK: Colour = [28, 26, 36];
export const WHITE: Colour = [255, 255, 255];

export function mix(from: Colour, to: Colour, share: number): Colour {
  const channel = (index: 0 | 1 | 2): number => from[index] + (to[index] - from[index]) * share;
  return [channel(0), channel(1), channel(2)];
}

export function grow({ x, y, width, height }: Box, margin: number): Box {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** An RGB picture, and the few smooth-edged shapes that the samples are made of. */
export class Canvas {
  readonly pixels: Uint8ClampedArray;
  private clip: Box;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.pixels = new Uint8ClampedArray(width * height * 3).fill(255);
    this.clip = { x: 0, y: 0, width, height };
  }

  /** Nothing that `draw` paints leaves the box, which must lie on the canvas. */
  within(box: Box, draw: () => void): void {
    const outer = this.clip;
    this.clip = box;
    draw();
    this.clip = outer;
  }

  rectangle(box: Box, colour: Colour): void {
    this.paint(box, colour, () => 1);
  }

  ellipse([centreX, centreY]: Point, radiusX: number, radiusY: number, colour: Colour): void {
    const box = { x: centreX - radiusX, y: centreY - radiusY, width: 2 * radiusX, height: 2 * radiusY };
    this.paint(grow(box, 1), colour, (x, y) => {
      const reach = lengthOf((x - centreX) / radiusX, (y - centreY) / radiusY);
      return (1 - reach) * Math.min(radiusX, radiusY) + 0.5;
    });
  }

  circle(centre: Point, radius: number, colour: Colour): void {
    this.ellipse(centre, radius, radius, colour);
  }

  /** With round ends. */
  line([fromX, fromY]: Point, [toX, toY]: Point, thickness: number, colour: Colour): void {
    const [runX, runY] = [toX - fromX, toY - fromY];
    const box = { x: Math.min(fromX, toX), y: Math.min(fromY, toY), width: Math.abs(runX), height: Math.abs(runY) };
    this.paint(grow(box, thickness / 2 + 1), colour, (x, y) => {
      const along = clamp(((x - fromX) * runX + (y - fromY) * runY) / (runX ** 2 + runY ** 2 || 1));
      return thickness / 2 + 0.5 - lengthOf(x - fromX - along * runX, y - fromY - along * runY);
    });
  }

  /** Fills the part of the box that lies below an outline, given as the y for each x. */
  below(box: Box, outline: (x: number) => number, colour: Colour): void {
    for (let x = box.x; x < box.x + box.width; x++) {
      const top = outline(x);
      this.paint({ x, y: top, width: 1, height: box.y + box.height - top }, colour, (_, y) => y + 1 - top);
    }
  }

  /** `coverage` says how much of a pixel the shape covers: 0 or less for none, 1 or more for all. */
  private paint(box: Box, colour: Colour, coverage: (x: number, y: number) => number): void {
    const { clip, pixels } = this;
    const [left, right] = [Math.max(box.x, clip.x), Math.min(box.x + box.width, clip.x + clip.width)];
    const [top, bottom] = [Math.max(box.y, clip.y), Math.min(box.y + box.height, clip.y + clip.height)];
    for (let y = Math.floor(top); y < bottom; y++) {
      for (let x = Math.floor(left); x < right; x++) {
        const share = clamp(coverage(x, y));
        if (share === 0) continue;
        const at = (y * this.width + x) * 3;
        for (let channel = 0; channel < 3; channel++) {
          pixels[at + channel] = (pixels[at + channel] ?? 0) * (1 - share) + (colour[channel] ?? 0) * share;
        }
      }
    }
  }
}

function clamp(share: number): number {
  return Math.min(Math.max(share, 0), 1);
}

/** Several times quicker than `Math.hypot`. */
function lengthOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}
