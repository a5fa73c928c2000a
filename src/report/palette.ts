/** How one series looks. Its dashes and its marker tell it apart where its colour does not. */
export interface Look {
  colour: string;
  dashes: number[];
  /** An SVG path around (0, 0). */
  marker: string;
}

/** The colours are Okabe and Ito's, which stay distinct under the common kinds of colour blindness. */
export const LOOKS: readonly Look[] = [
  { colour: "#0072b2", dashes: [], marker: "M-3 0a3 3 0 1 0 6 0a3 3 0 1 0-6 0z" },
  { colour: "#d55e00", dashes: [7, 3], marker: "M0-4l3.8 6.6h-7.6z" },
  { colour: "#009e73", dashes: [2, 2], marker: "M-2.7-2.7h5.4v5.4h-5.4z" },
  { colour: "#cc79a7", dashes: [9, 2, 2, 2], marker: "M0-4l4 4-4 4-4-4z" },
  { colour: "#e69f00", dashes: [4, 4], marker: "M0 4l3.8-6.6h-7.6z" },
  { colour: "#222b36", dashes: [13, 3], marker: "M-1-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z" },
];

/** For what is only there to compare with. */
const GREY: Look = { ...LOOKS[0], colour: "#7d8794" };

export function lookOf(series: number | undefined): Look {
  return series === undefined ? GREY : LOOKS[series % LOOKS.length];
}

export type Mark = "line" | "faint" | "guide" | "dots" | "point" | "band";

/** Line widths in CSS pixels, and opacities. */
export const MARKS: Readonly<Record<Mark, { width: number; opacity: number }>> = {
  line: { width: 2, opacity: 1 },
  faint: { width: 1, opacity: 0.35 },
  guide: { width: 1, opacity: 1 },
  dots: { width: 0, opacity: 0.7 },
  point: { width: 0, opacity: 1 },
  band: { width: 0, opacity: 0.16 },
};
