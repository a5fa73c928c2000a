// The script that every report carries: it draws each chart from the JSON inside it.
import { draw } from "./plot.js";

for (const holder of document.querySelectorAll<HTMLElement>(".plot")) {
  draw(
    holder,
    JSON.parse(holder.firstElementChild?.textContent ?? "", (_key, value) => value ?? NaN),
  );
}
