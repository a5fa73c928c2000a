// The settings of a process network that the search tries. Workers refuse anything else.
export const space = {
  basis: { choices: ["legendre", "fourier"] },
  basisSize: { min: 2, max: 16, integer: true },
  hidden: { min: 2, max: 16, integer: true },
  decay: { min: 1e-5, max: 1, log: true },
};
