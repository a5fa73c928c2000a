import { type Content, type Html, html } from "./html.js";

/** Longer text may break anywhere. Shorter text, such as a number or a date, stays whole. */
const LONGEST_UNBROKEN = 19;
const DATE_AND_TIME = /^([\d/.-]{8,10})([T ][\d:.Z+-]{9,})$/;

/** A table whose first column names the rows. The page's script splits it where it is too wide. */
export function table(header: readonly Content[], rows: readonly (readonly Content[])[]): Html {
  const row = ([name, ...cells]: readonly Content[]): Html =>
    html`<tr><th scope="row"${wrapping(name)}>${inParts(name)}</th>${cells.map((cell) => html`<td${wrapping(cell)}>${inParts(cell)}</td>`)}</tr>`;
  return html`<div class="table"><table>
<thead><tr>${header.map((name) => html`<th scope="col"${wrapping(name)}>${name}</th>`)}</tr></thead>
<tbody>${rows.map(row)}</tbody></table></div>`;
}

/** The attribute that lets a cell's long text wrap. */
export function wrapping(text: Content): Html | false {
  return typeof text === "string" && text.length > LONGEST_UNBROKEN && html` class="long"`;
}

/** A long date and time may break only between the two. */
function inParts(text: Content): Content {
  const parts = typeof text === "string" && DATE_AND_TIME.exec(text);
  return parts ? parts.slice(1).map((part) => html`<span class="whole">${part}</span>`) : text;
}

export interface Bar {
  name: string;
  value: number;
  text: string;
}

/** Horizontal bars, of which the longest fills the width. */
export function bars(list: readonly Bar[]): Html {
  const longest = Math.max(...list.map(({ value }) => value)) || 1;
  const bar = ({ name, value, text }: Bar): Html =>
    html`<dt>${name}</dt><dd><i style="--length:${(value / longest).toFixed(3)}"></i>${text}</dd>`;
  return html`<dl class="bars">${list.map(bar)}</dl>`;
}

/** A headline figure. */
export interface Tile {
  name: string;
  value: string;
  detail: string;
}

export function tiles(list: readonly Tile[]): Html {
  const tile = ({ name, value, detail }: Tile): Html =>
    html`<div><dt>${name}</dt><dd><b>${value}</b>${detail}</dd></div>`;
  return html`<dl class="tiles">${list.map(tile)}</dl>`;
}

/** Sentences that a reader must not miss. */
export function cautions(sentences: readonly Content[]): Html {
  return html`${sentences.map((text) => text && html`<p class="caution"><b>Take care.</b> ${text}</p>`)}`;
}
