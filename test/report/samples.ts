import { Random } from "../../src/common/random.js";

export const HOSTILE = `</script><img src=x onerror="alert(1)"><!--'&`;

/** Noisy curves of 60 readings, each at its own level. Those of the first label have a bump at position 42. */
export function bumps(count, seed, labels = ["bump", "flat"]) {
  const random = new Random(seed);
  const targets = Array.from({ length: count }, (_, i) => labels[i % labels.length]);
  const curves = targets.map((label) => {
    const level = random.normal();
    const height = label === labels[0] ? 1.5 : 0;
    return Array.from(
      { length: 60 },
      (_, t) => level + height * Math.exp(-(((t - 42) / 3) ** 2)) + 0.2 * random.normal(),
    );
  });
  return { curves, targets };
}

/** A long CSV file of two ragged channels with gaps, a plain column, a class and two numbers. */
export function longFile(names = {}, cases = 30) {
  const { time = "hour", channel = "flow", column = "site", target = "state", label = "worn" } = names;
  const random = new Random(3);
  const quoted = (text) => `"${text.replaceAll('"', '""')}"`;
  const lines = [["id", time, channel, "heat", column, target, "life", "cost"].map(quoted).join(",")];
  for (let i = 0; i < cases; i++) {
    const wear = (i % 2) + 0.3 * random.normal();
    const rest = [
      quoted(i % 3 ? "north" : label),
      quoted(i % 2 ? label : "fine"),
      10 - wear,
      5000 * wear ** 2,
    ];
    for (let t = 0; t < 8 + (i % 4); t += 0.3 + random.uniform()) {
      const heat = random.uniform() < 0.1 ? "" : wear * t + random.normal();
      lines.push([quoted(`${label} ${i}`), t, Math.sin(t) + wear, heat, ...rest].join(","));
    }
  }
  return lines.join("\n");
}

/** The charts of a page, as the page's script would read them, each with its title. */
export function chartsOf(page) {
  const figures = page.matchAll(/<figcaption><b>(.*?)<\/b>.*?application\/json">(.*?)<\/script>/gs);
  return [...figures].map(([, title, json]) => ({ title, ...JSON.parse(json) }));
}

export const headingsOf = (page) => [...page.matchAll(/<h[23]>(.*?)<\/h/g)].map(([, text]) => text);

/** The cells of the page's table rows. */
export const rowsOf = (page) =>
  [...page.matchAll(/<tr>(.*?)<\/tr>/g)].map(([, row]) =>
    [...row.matchAll(/<t[hd][^>]*>(.*?)<\/t[hd]>/g)].map(([, cell]) =>
      cell.replace(/<\/?span( class="whole")?>/g, ""),
    ),
  );
