import type { Member } from "../ensemble/member.js";
import type { NetworkLearner } from "../learners/network/kind.js";

export type NetworkMember = Member & { learner: NetworkLearner };

/** The members whose weights can be read as neurons. */
export function networksOf(members: readonly Member[]): NetworkMember[] {
  return members.filter((member): member is NetworkMember => member.learner.kind === "network");
}
