import type { Encoder } from "../features/encoder.js";
import type { Network } from "../learners/network/shape.js";

/** One view of the cases: its encoders' matrices, side by side, feed its network. */
export interface Member {
  /** A few words for people, such as "sliding neurons". */
  name: string;
  encoders: Encoder[];
  network: Network;
  /** Its encoders see each curve as the difference from its last reading. */
  relative?: boolean;
  /**
   * A model's outputs are its members' outputs, weighted by their shares. Those sum to 1, or to 0 in a
   * forecast that fell back on persistence.
   */
  share: number;
}
