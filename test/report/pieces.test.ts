import fc from "fast-check";
import { expect, test } from "vitest";
import { amount, percent, score } from "../../src/common/format.js";
import { quantiles } from "../../src/math/statistics.js";
import { charts } from "../../src/report/chart.js";
import { digitsToTellApart } from "../../src/report/format.js";
import { embedded, html } from "../../src/report/html.js";
import { sampleOf, thinned } from "../../src/report/statistics.js";
import { chartsOf } from "./samples.js";

const markupLike = fc.string({ unit: fc.constantFrom("<", ">", "&", '"', "</script>", "<!--", "&lt;", "a") });

test("any text comes back from a page as it went in, and adds no markup", () => {
  fc.assert(
    fc.property(markupLike, (text) => {
      const { markup } = html`${[text]}`;
      expect(markup).not.toMatch(/[<>"]/);
      expect(markup.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code))).toBe(text);
      const [, json] = embedded({ text }).markup.match(/^<script[^>]*>([^<]*)<\/script>$/);
      expect(JSON.parse(json)).toEqual({ text });
    }),
  );
});

test("a thinned line keeps its ends, its extremes and its order", () => {
  fc.assert(
    fc.property(fc.array(fc.integer(), { minLength: 1, maxLength: 500, size: "max" }), (values) => {
      const { x, y } = thinned([...values.keys()], values, 20);
      expect(x.length).toBeLessThanOrEqual(22);
      expect(x).toEqual(x.toSorted((a, b) => a - b));
      expect(y).toEqual(x.map((k) => values[k]));
      expect([x[0], x.at(-1)]).toEqual([0, values.length - 1]);
      expect([Math.min(...y), Math.max(...y)]).toEqual([Math.min(...values), Math.max(...values)]);
    }),
  );
});

test("a sample repeats no item, and does not fall in step with classes that take turns", () => {
  fc.assert(
    fc.property(fc.nat(300), fc.integer({ min: 1, max: 50 }), (count, most) => {
      expect(new Set(sampleOf([...Array(count).keys()], most)).size).toBe(Math.min(count, most));
    }),
  );
  const odd = sampleOf([...Array(1000).keys()], 100).filter((i) => i % 2);
  expect(Math.abs(odd.length - 50)).toBeLessThan(10);
});

test("quantiles interpolate, and leave gaps out", () => {
  expect(quantiles([4, NaN, 1, 3, 2], [0, 0.25, 0.5, 1])).toEqual([1, 1.75, 2.5, 4]);
});

test("a chart keeps small differences on a large offset", () => {
  const y = [1e9 + 0.001, 1e9 + 0.002, 1e9 + 0.004];
  const chart = {
    title: "t",
    x: { label: "x" },
    y: { label: "y" },
    layers: [{ mark: "line", x: [0, 1, 2], y }],
  };
  expect(chartsOf(charts([chart]).markup)[0].layers[0].y).toEqual(y);
});

test("two close values get the digits that tell them apart", () => {
  expect(amount(101325.34, digitsToTellApart(101325.34, 101325.1))).toBe("101325.34");
  expect(amount(0.123456, digitsToTellApart(0, 0.123456))).toBe("0.1235");
});

test("rounding never claims none or all, and never shows a negative zero", () => {
  expect([0, 1e-5, 0.5, 0.99999, 1].map((share) => percent(share))).toEqual([
    "0%",
    "<0.1%",
    "50%",
    ">99.9%",
    "100%",
  ]);
  expect(score(-1e-6)).toBe("0.000");
  expect([123456.7, 0.123456, 1.5e-9, NaN].map((value) => amount(value))).toEqual([
    "123,457",
    "0.1235",
    "1.5e-9",
    "–",
  ]);
});
