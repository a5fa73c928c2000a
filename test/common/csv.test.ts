import fc from "fast-check";
import Papa from "papaparse";
import { expect, test } from "vitest";
import { csvLine } from "../../src/common/csv.js";

test.each(["=1+1", "+cmd", "-2+3", "@SUM(A1)", " =1", "\t1"])("%j is kept from being a formula", (text) => {
  expect(Papa.parse(csvLine([text, 1]), { delimiter: "," }).data[0][0]).toBe(`'${text}`);
});

test("signed numbers and ordinary text are left alone", () => {
  expect(csvLine(["-1", "+2.5e-3", -4, "a-b", true])).toBe("-1,+2.5e-3,-4,a-b,true\n");
});

test("any text is read back, but for the apostrophe", () => {
  const text = fc.string({ unit: fc.constantFrom(...'a1 ,;"\n\r\t=-') });
  fc.assert(
    fc.property(fc.array(text, { minLength: 2 }), (cells) => {
      const [read] = Papa.parse(csvLine(cells), { delimiter: ",", newline: "\n" }).data;
      expect(read.map((cell) => cell.replace(/^'/, ""))).toEqual(cells);
    }),
  );
});
