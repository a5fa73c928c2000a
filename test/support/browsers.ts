import type { Browser, Page } from "playwright-core";
// Later releases of Playwright send WebDriver BiDi commands that Firefox ESR 153 does not know.
import { firefox } from "playwright-core-esr";
import { launchChromium } from "./chromium.js";
import { findProgram } from "./programs.js";

/** Drives a stock Firefox over WebDriver BiDi. There, `emulateMedia` does nothing and `file:` requests go unreported. */
function launchFirefox(executablePath: string): Promise<Browser> {
  return firefox.launch({ channel: "moz-firefox", executablePath }) as Promise<unknown> as Promise<Browser>;
}

/** In inches. */
const PAPERS = { A4: [8.27, 11.69], Letter: [8.5, 11] };

/** The page as a PDF file, with the margins that its styles ask for. */
export function printed(page: Page, paper: keyof typeof PAPERS): Promise<Buffer> {
  // Playwright gives Firefox inches where WebDriver BiDi reads centimetres.
  const scale = page.context().browser()?.browserType().name() === "firefox" ? 2.54 : 1;
  const [width, height] = PAPERS[paper].map((inches) => `${scale * inches}in`);
  return page.pdf({ width, height });
}

const BROWSERS = [
  { name: "Chromium", program: "chromium", launch: launchChromium },
  { name: "Firefox", program: "firefox-esr", launch: launchFirefox },
];

/** Each browser, for `describe.each`. `launch` is undefined where it is not installed. */
export function browsers(neededBy: string): { name: string; launch?: () => Promise<Browser> }[] {
  return BROWSERS.map(({ name, program, launch }) => {
    const path = findProgram(program, `${neededBy} in ${name}`);
    return { name, launch: path === undefined ? undefined : () => launch(path) };
  });
}
