// The seasons of a panel, and the window that covers them.
import type { Panel } from "./windows/panel.js";

/** The lengths of the cycles in rows, the shortest first. `calendar` has those that the times suggest. */
export function findSeasons(_panel: Panel, calendar: readonly number[]): number[] {
  return [...calendar];
}

/** The rows of a window, where the user gives none. */
export function usualWindow({ horizon }: Panel, seasons: readonly number[]): number {
  return Math.max(8, Math.ceil(1.25 * Math.max(horizon, seasons[0] ?? 1)));
}
