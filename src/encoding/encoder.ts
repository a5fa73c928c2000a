export type Encoder = { kind: string };
