import * as v from "valibot";

export const commandSchema: v.GenericSchema<readonly string[]> = v.pipe(
  v.array(v.string("text"), "a list of a program and its arguments"),
  v.check(([program]) => Boolean(program), "a list that starts with a program"),
);
