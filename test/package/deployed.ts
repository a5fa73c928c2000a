// Runs the jobs of consumer/ once they are bundled, and says what they must give.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import writeExcelFile from "write-excel-file/node";
import { launchChromium, watchedPage } from "../support/chromium.js";

/** Enough for a workbook of over half a megabyte, at which zip libraries turn to workers of their own. */
const ROWS = 8000;

export const STRICT_POLICY = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'";

export const IN_BROWSER = {
  rows: { "table.xlsx": ROWS, "table.parquet": ROWS, "table.csv.gz": ROWS },
  sameOnThreads: true,
  predictions: ["slow", "fast"],
  workerAnswered: true,
};

export const ON_SERVER = {
  ...IN_BROWSER,
  module: 6,
  command: 3,
  missing: 'Cannot read "missing.csv": no such file or directory.',
};

/** Writes one table in each packed format into the project's public/. */
export async function writeTables(project: string) {
  const names = [..."abcdefgy"];
  const rows = Array.from({ length: ROWS }, (_, i) => names.map((_, k) => Math.sin(i * (k + 1.1))));
  const columnData = names.map((name, k) => ({ name, data: rows.map((row) => row[k]), type: "DOUBLE" }));
  const compressors = { GZIP: (bytes) => gzipSync(bytes) };
  const files = {
    "table.xlsx": await writeExcelFile([names, ...rows]).toBuffer(),
    "table.parquet": new Uint8Array(parquetWriteBuffer({ columnData, codec: "GZIP", compressors })),
    "table.csv.gz": gzipSync([names, ...rows].join("\n")),
  };
  mkdirSync(join(project, "public"), { recursive: true });
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(project, "public", name), bytes);
}

/** The value of `globalThis.result` on a page, and all that the page complained of. */
export async function resultAt(browserPath: string, url: string) {
  const browser = await launchChromium(browserPath);
  try {
    const { page, problems } = await watchedPage(browser);
    const failure = new Promise((_, reject) => page.on("pageerror", reject));
    await page.goto(url);
    const result = page.evaluate(async () => {
      while (!globalThis.result) await new Promise((resolve) => setTimeout(resolve, 50));
      return globalThis.result;
    });
    return { result: await Promise.race([result, failure]), problems };
  } finally {
    await browser.close();
  }
}

/** Serves the project's public/ under a security policy, and runs `script` from it on a page. */
export async function resultOfScript(browserPath: string, project: string, script: string, policy: string) {
  const server = createServer(async ({ url }, response) => {
    const type = url === "/" ? "text/html" : "text/javascript";
    const body =
      url === "/"
        ? `<!doctype html><script type="module" src="/${script}"></script>`
        : await readFile(join(project, "public", url)).catch(() => "");
    response.writeHead(200, { "content-type": type, "content-security-policy": policy }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    return await resultAt(browserPath, `http://127.0.0.1:${server.address().port}/`);
  } finally {
    server.close();
  }
}
