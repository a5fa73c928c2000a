import { expect, test } from "vitest";
import { Runner } from "../../src/features/sliding/runner.js";
import { train } from "../../src/index.js";
import { toDataset } from "../../src/io/memory.js";

const t = Array.from({ length: 12 }, (_, k) => 100 + 5 * k);
const curves = [0, 1, 2, 3, 4, 5].map((i) => ({
  t,
  values: [t.map((time) => 900 + 30 * Math.sin((time * (1 + (i % 2))) / 7 + i))],
}));

test("neurons read back in the user's units respond as the kernel's do", async () => {
  const model = await train({ curves, targets: [..."ababab"] }, { model: "sliding", seed: 1 });
  const neurons = model.slidingNeurons();
  expect(neurons).toHaveLength(1152);
  expect(neurons[0].importance).toBeGreaterThan(neurons[1151].importance);

  // Twelve readings give one tap per reading, so a window that leads by nothing fits around the sixth.
  const [{ layer }] = model.data.members[0].encoders;
  const respond = new Runner(layer).responsesTo(toDataset({ curves }), 0);
  const inKernel = layer.banks.flatMap(({ wiring, weights }, b) =>
    Array.from({ length: wiring.length / 3 }, (_, n) => n)
      .filter((n) => wiring[3 * n] === 0 && wiring[3 * n + 1] === 0)
      .map((n) => respond(b, n)[5] - weights[11 * n + 9]),
  );
  const readingAt = (time) => curves[0].values[0][t.indexOf(Math.round(time))];
  const readBack = neurons
    .filter(({ differences, times }) => differences === 0 && times[4] === 0)
    .map(({ times, values, upper }) =>
      values.reduce((sum, weight, k) => sum + weight * readingAt(t[5] + times[k]), -upper),
    );
  expect(readBack.length).toBeGreaterThan(30);
  inKernel.sort((a, b) => a - b);
  expect(readBack.sort((a, b) => a - b)).toEqual(inKernel.map((value) => expect.closeTo(value, 4)));
});
