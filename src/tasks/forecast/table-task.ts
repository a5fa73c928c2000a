import type { Dataset } from "../../data/dataset.js";
import { type PoolTask, transferring } from "../../parallel/pool-protocol.js";
import type { Design } from "./design.js";
import type { Entries, TableRows } from "./table.js";

/** Works out a range of a table's rows, on any thread. A worker loads the code only if it is given some. */
export const tableTask: PoolTask<{ design: Design; dataset: Dataset } & TableRows, number[], Entries> = {
  name: "table",
  open({ design, dataset, cases, leads }) {
    const ready = import("./table.js").then(({ arraysOf, entriesOf }) => ({
      arraysOf,
      make: entriesOf(design, dataset),
    }));
    return async ([start, end]) => {
      const { arraysOf, make } = await ready;
      const entries = make({ cases: cases.subarray(start, end), leads: leads.subarray(start, end) });
      return transferring(entries, ...arraysOf(entries));
    };
  },
};
