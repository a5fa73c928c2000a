import { Random } from "../../src/common/random.js";

/** How quickly each kind of cup stops ringing, and at what pitch it rings. */
const CUPS = {
  sound: { damping: 0.25, pitch: 3 },
  chipped: { damping: 0.28, pitch: 3.3 },
  cracked: { damping: 0.45, pitch: 2.95 },
};

/** Simulated files in which cups are tapped, and their ringing is logged at uneven times: one to train on, one to predict. */
export function exampleFiles(): [File, File] {
  const random = new Random(1);
  return [cups("simulated-cups.csv", 0, 180, random), cups("simulated-new-cups.csv", 180, 192, random)];
}

function cups(name: string, from: number, to: number, random: Random): File {
  const lines = ["id,time,vibration,condition"];
  for (let cup = from; cup < to; cup++) {
    const [condition, typical] = Object.entries(CUPS)[cup % 3];
    const damping = typical.damping + 0.04 * random.normal();
    const pitch = typical.pitch + 0.07 * random.normal();
    const force = 1 + 0.1 * random.normal();
    for (let time = 0; time < 8; time += 0.05 + 0.1 * random.uniform()) {
      const vibration = force * Math.exp(-damping * time) * Math.sin(pitch * time) + 0.04 * random.normal();
      lines.push(`cup-${cup + 1},${time.toFixed(2)},${vibration.toFixed(3)},${condition}`);
    }
  }
  return new File([lines.join("\n")], name);
}
