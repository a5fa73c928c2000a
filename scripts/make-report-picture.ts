// Remakes docs/report.png: the top of the report on the simulated pumps. Build first.
//
//   npx tsx scripts/make-report-picture.ts
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchChromium } from "../test/support/chromium.js";
import { findProgram } from "../test/support/programs.js";

const WIDTH = 900;

const program = findProgram("chromium", "the picture");
if (!program) process.exit(1);

const folder = mkdtempSync(join(tmpdir(), "curveswarm-"));
const [data, report] = [join(folder, "simulated-pumps.csv"), join(folder, "report.html")];
execFileSync(process.execPath, ["examples/simulate-pumps.js", data]);
execFileSync(process.execPath, [
  "dist/cli/main.js",
  "train",
  data,
  "--target",
  "condition",
  "--seed",
  "1",
  "--report",
  report,
]);

const browser = await launchChromium(program);
const page = await browser.newPage({ viewport: { width: WIDTH, height: WIDTH } });
await page.setContent(readFileSync(report, "utf8"));
const height = await page.$eval(".charts", (charts) => charts.getBoundingClientRect().bottom);
await page.screenshot({ path: "docs/report.png", clip: { x: 0, y: 0, width: WIDTH, height: height + 8 } });
await browser.close();
rmSync(folder, { recursive: true });
