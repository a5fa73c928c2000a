import { type Browser, chromium, type Page } from "playwright-core";

const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Starts the Chromium that `findProgram` found, without its own calls to the network. */
export function launchChromium(executablePath: string, flags: string[] = []): Promise<Browser> {
  return chromium.launch({ executablePath, args: [...FLAGS, ...flags] });
}

export interface Watched {
  page: Page;
  /** Console errors and warnings, uncaught exceptions and dialogs. */
  problems: string[];
  /** Each request of the page, its frames and its workers, as its method and address. */
  requests: string[];
}

export async function watchedPage(browser: Browser, width = 1100): Promise<Watched> {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  const watched: Watched = { page, problems: [], requests: [] };
  page.setDefaultTimeout(120_000);
  page.on("console", (message) => {
    if (["error", "warning"].includes(message.type())) watched.problems.push(message.text());
  });
  page.on("pageerror", (error) => watched.problems.push(error.message));
  page.on("dialog", (dialog) => {
    watched.problems.push(`A dialog opened: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.context().on("request", (request) => watched.requests.push(`${request.method()} ${request.url()}`));
  return watched;
}
