/* Numbers from SciPy 1.17.1 and NumPy 2.4.6:

import numpy as np
from scipy.integrate import quad_vec
from scipy.interpolate import BSpline, make_lsq_spline
from scipy.special import eval_sh_legendre
u, l = np.array([0, 0.37, 1]), np.arange(6)
knots = np.r_[0, 0, 0, np.linspace(0, 1, 4), 1, 1, 1]
B = BSpline(knots, np.eye(6), 3)
gram = quad_vec(lambda x: np.outer(B(x), B(x)), 0, 1, points=knots[4:6])[0]
flat = lambda a: a.ravel().round(10).tolist()
print("VALUES", dict(legendre=flat(np.sqrt(2 * l + 1) * eval_sh_legendre(l, u[:, None])),
                     bspline=flat(np.linalg.solve(np.linalg.cholesky(gram), B(u).T).T)))
# Uneven readings, each weighted by the time that it covers.
x = np.linspace(0, 1, 201) ** 1.5
y, w = np.sin(9 * x) + x, np.sqrt(np.diff(np.r_[0, (x[1:] + x[:-1]) / 2, 1]))
print("FITS", dict(legendre=flat(np.polynomial.Legendre.fit(x, y, 5, w=w)(u)),
                   bspline=flat(make_lsq_spline(x, y, knots, w=w)(u))))
*/
import { describe, test } from "vitest";
import { basisFunctions, expand } from "../../src/features/basis/basis.js";
import { projectorFor } from "../../src/features/basis/projection.js";
import { expectClose } from "./expect-close.js";

const VALUES = {
  legendre: [
    1.0, -1.7320508076, 2.2360679775, -2.6457513111, 3.0, -3.3166247904, 1.0, -0.45033321, -0.8912966958,
    0.9155886987, 0.4244781, -1.1378231359, 1.0, 1.7320508076, 2.2360679775, 2.6457513111, 3.0, 3.3166247904,
  ],
  bspline: [
    4.582575695, -2.5895582525, 1.5514822881, -1.1349823031, 0.745666152, -0.3784975217, 0.0, 0.7451258333,
    1.7240370581, -0.9736501882, 0.5423644069, -0.2588301185, 0.0, 0.0, 0.0, 0.0, 0.0, 5.6657190582,
  ],
};
const FITS = {
  legendre: [-0.3139108952, 0.1469674493, 1.0446387672],
  bspline: [-0.3337922394, 0.1344860148, 1.0906743201],
};

const PLACES = [0, 0.37, 1];

describe.each(["legendre", "bspline"])("the %s basis", (name) => {
  const basis = { name, size: 6, start: 10, end: 30 };
  const timeAt = (u) => 10 + 20 * u;

  test("has SciPy's functions, made orthonormal", () => {
    const values = PLACES.flatMap((u) => {
      const row = new Float64Array(basis.size);
      basisFunctions(basis)(u, row);
      return [...row];
    });
    // The peer's numbers are rounded to ten places.
    expectClose(values, VALUES[name], 1e-10);
  });

  test("projects dense readings as weighted least squares does", () => {
    const x = Float64Array.from({ length: 201 }, (_, k) => (k / 200) ** 1.5);
    const coefficients = new Float64Array(basis.size);
    projectorFor(basis).project(
      { times: x.map(timeAt), values: x.map((u) => Math.sin(9 * u) + u) },
      0,
      coefficients,
    );
    // The projector's penalty is a second, coarser sum of the same squared error. It has a hundredth
    // of the weight, so this allows that sum's own fit to be 0.01 away.
    expectClose(expand(basis, coefficients, PLACES.map(timeAt)), FITS[name], 1e-4);
  });
});
