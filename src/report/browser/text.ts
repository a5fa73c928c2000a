// Text on a canvas, which neither wraps nor centres lines by itself.
import uPlot from "uplot";

export const FONT = "12px system-ui, sans-serif";
export const INK = "#4a5563";
export const LINE_HEIGHT = 14;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
ruler.font = FONT;

/** The width of the widest line, in CSS pixels. */
export function widthOf(texts: readonly string[]): number {
  return Math.max(
    0,
    ...texts.flatMap((text) => text.split("\n")).map((line) => ruler.measureText(line).width),
  );
}

/** At most `most` lines of at most `room`. What cannot fit is cut before the end, where long names often differ. */
export function wrapped(text: string, room: number, most: number): string[] {
  const letters = [...text];
  const fits = (line: string[]): boolean => line.length < 2 || widthOf([line.join("")]) <= room;
  if (fits(letters)) return [text];
  if (most < 2) {
    let half = letters.length >> 1;
    const cut = (): string[] => [...letters.slice(0, half), "…", ...letters.slice(-half)];
    while (half > 1 && !fits(cut())) half--;
    return [cut().join("")];
  }
  const full = letters.findIndex((_, k) => !fits(letters.slice(0, k + 1)));
  const word = 1 + letters.slice(0, full).findLastIndex((letter) => /[\s_/-]/.test(letter));
  const end = word > full / 3 ? word : full;
  return [letters.slice(0, end).join("").trimEnd(), ...wrapped(letters.slice(end).join(""), room, most - 1)];
}

export interface Placement {
  /** In CSS pixels from the chart's corner: the middle of the lines, or of their ends if `align` is "right". */
  x: number;
  y: number;
  align: "center" | "right";
  /** Reading upwards. */
  upright: boolean;
}

export function write({ ctx }: uPlot, lines: readonly string[], { x, y, align, upright }: Placement): void {
  ctx.save();
  ctx.scale(uPlot.pxRatio, uPlot.pxRatio);
  ctx.translate(x, y);
  if (upright) ctx.rotate(-Math.PI / 2);
  Object.assign(ctx, {
    font: FONT,
    fillStyle: INK,
    globalAlpha: 1,
    textAlign: align,
    textBaseline: "middle",
  });
  for (const [k, line] of lines.entries()) ctx.fillText(line, 0, LINE_HEIGHT * (k - (lines.length - 1) / 2));
  ctx.restore();
}
