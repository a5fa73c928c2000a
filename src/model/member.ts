import type { Encoder } from "../encoding/encoder.js";
import type { Network } from "../network/shape.js";

/** One view of the cases: its encoders' matrices, side by side, feed its network. */
export interface Member {
  /** A few words for people, such as "sliding neurons". */
  name: string;
  encoders: Encoder[];
  network: Network;
  /** A model's outputs are its members' outputs, weighted by their shares, which sum to 1. */
  share: number;
}
