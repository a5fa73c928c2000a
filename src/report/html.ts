/** Text that is already markup. Whatever else is put into a page is escaped. */
export class Html {
  constructor(readonly markup: string) {}
}

/** False and undefined show nothing, so that `condition && html…` reads well. */
export type Content = Html | string | number | false | undefined | readonly Content[];

/** Markup with its values escaped. Attributes must be written in double quotes. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(parts.reduce((markup, part, k) => markup + render(values[k - 1]) + part));
}

function render(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(render).join("");
  if (content === false || content === undefined) return "";
  return `${content}`.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A value for the page's script to read. With every `<` escaped, no text in it can end the element. */
export function embedded(value: unknown): Html {
  const json = JSON.stringify(value).replaceAll("<", "\\u003c");
  return html`<script type="application/json">${new Html(json)}</script>`;
}
