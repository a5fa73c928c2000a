// Brings the contents of a version-1 file to today's form, which predicts the same. The result is still to be checked.
import { isObject } from "./packing.js";

// biome-ignore lint/suspicious/noExplicitAny: an old file's fields are only moved here, and are checked afterwards.
type Stored = Record<string, any>;

/** The fields of encoders, and their kinds, that have other names now. */
const FIELDS: Stored = { gain: "scale", gains: "scales", levelGain: "levelScale", emphasis: "weight" };
const KINDS: Stored = { profile: "binnedMeans", traits: "summaries", radial: "rbf" };

function renamed(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(renamed);
  if (!isObject(value) || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(
    Object.entries(value as Stored).map(([key, child]) => [
      FIELDS[key] ?? key,
      key === "kind" ? (KINDS[child] ?? child) : renamed(child),
    ]),
  );
}

function taskOf({ schema, detector, decoder, temperature, residuals }: Stored): Stored {
  if (detector) return { kind: "novelty", ...detector };
  if (temperature) {
    const { logarithmic, sharpness } = temperature;
    return { kind: "classify", decoder, temperature: { logarithmic, inverseTemperature: sharpness } };
  }
  return {
    kind: schema.windowing?.horizon ? "forecast" : "regress",
    ...(schema.windowing?.horizon && { leads: decoder.times }),
    decoder,
    ...(residuals && { residuals: { scales: residuals.spreads, quantiles: residuals.ranked } }),
  };
}

export function fromVersion1(stored: Stored): Stored {
  const { schema, members, novelty, training } = stored;
  return {
    schema,
    task: taskOf(stored),
    // The naive forecast was a member without weight.
    members: members
      .filter(({ share }: Stored) => share !== 0)
      .map(({ name, relative, encoders, network, share }: Stored) => ({
        name,
        ...(relative && { transform: "relative" }),
        encoders: renamed(encoders),
        learner: { kind: "network", ...network },
        weight: share,
      })),
    novelty: {
      parts: novelty.lookouts.map(({ encoders, centres, mean, gain }: Stored) => ({
        encoders: renamed(encoders),
        scorers: [{ scorer: { kind: "centroids", centroids: centres }, mean, scale: gain }],
      })),
      quantiles: novelty.ranked,
      tail: novelty.tail,
    },
    training: { ...training, holdsCases: true },
  };
}
