// The named parameters of a space, as users write them.

export type Choice = string | number | boolean | null;
/** The value, or one of the values, that each of the named parameters must have. */
export type Condition = Readonly<Record<string, Choice | readonly Choice[]>>;
export interface Range {
  readonly min: number;
  readonly max: number;
  /** Search the logarithm, so that each decade gets equal attention. */
  readonly log?: boolean;
  readonly integer?: boolean;
  /** Only min, min + step and so on are tried. */
  readonly step?: number;
  /** Unless this holds, the parameter is absent from the point. */
  readonly when?: Condition;
}
export type Parameter = Range | { readonly choices: readonly Choice[]; readonly when?: Condition };
export type Space = Readonly<Record<string, Parameter>>;
