/** User text for a message: in quotes, cut short, and with control characters spelt out. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}…` : text);
}

/** The first few items, and how many more there are. */
export function listOf(items: readonly string[], most = 12): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function listNames(items: readonly { name: string }[]): string {
  return listOf(items.map((item) => quote(item.name)));
}

export function counted(count: number, one: string, many = `${one}s`): string {
  // Loading the locale data adds milliseconds to every start, and small counts need none.
  return `${count < 1000 ? count : count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

/** A number to six significant digits, for a message. */
export function brief(value: number): string {
  return String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
