/**
 * Shows a table in `holder`, no wider than `room` CSS pixels. Columns that do not fit go on in further tables, each of
 * which repeats the first column.
 */
export function showTable(holder: HTMLElement, table: HTMLTableElement, room: number): void {
  holder.replaceChildren();
  holder.style.width = `${room}px`;
  const rest = table.cloneNode(true) as HTMLTableElement;
  do {
    const part = holder.appendChild(rest.cloneNode(true) as HTMLTableElement);
    const edge = part.getBoundingClientRect().left + room + 0.5;
    const cells = [...part.rows[0].cells];
    const fitting = Math.max(2, cells.filter((cell) => cell.getBoundingClientRect().right <= edge).length);
    removeColumns(part, fitting);
    part.classList.toggle("tight", part.getBoundingClientRect().right > edge);
    removeColumns(rest, 1, fitting);
  } while (rest.rows[0].cells.length > 1);
  holder.style.width = "";
}

function removeColumns({ rows }: HTMLTableElement, start: number, end?: number): void {
  for (const { cells } of rows) for (const cell of [...cells].slice(start, end)) cell.remove();
}
