import { script, styles } from "./generated/assets.js";
import { type Content, Html, html } from "./html.js";

/** The browser itself then refuses any request that the page might make. */
const POLICY = "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";

export interface Section {
  title: string;
  body: Content;
}

export interface Page {
  /** What kind of report it is, shown above the title. */
  kind: string;
  title: string;
  /** The findings in brief. */
  summary: Content;
  /** A section with nothing to say is undefined. */
  sections: readonly (Section | undefined)[];
  footnote?: string;
}

export function renderPage({ kind, title, summary, sections, footnote }: Page): string {
  const shown = sections.filter((section) => section !== undefined);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${title}</title>
<link rel="icon" href="data:,">
<style>${new Html(styles)}</style>
</head>
<body>
<header><p class="kind">${kind}</p><h1>${title}</h1>${summary}
<noscript><p class="caution">The charts need JavaScript. Open this file in a web browser to see them.</p></noscript>
</header>
<main>${shown.map(({ title, body }) => html`<section><h2>${title}</h2>${body}</section>\n`)}</main>
<footer>Made with curveswarm. ${footnote}</footer>
<script>${new Html(script)}</script>
</body>
</html>
`.markup;
}
