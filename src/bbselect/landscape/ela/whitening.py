"""Orthonormal bases for least squares, found once per design."""

import numpy as np
from scipy import linalg
from scipy.linalg import lapack

from bbselect.arrays import Floats

# Directions with a singular value below this share of the largest count as absent.
RANK_TOLERANCE = 1e-10
# Cholesky is several times faster than QR, and is used while it keeps nine digits.
_LEAST_GRAM_RCOND = 1e-7


def whitening(terms: Floats) -> Floats:
    """Find W (rank, p) so that the rows of W @ terms are an orthonormal basis of terms (p, n)."""
    gram = terms @ terms.T
    factor, failed = lapack.dpotrf(gram, lower=True)
    if not failed:
        rcond, _ = lapack.dpocon(factor, np.linalg.norm(gram, 1), uplo="L")
        if rcond > _LEAST_GRAM_RCOND:
            return lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]
    _, triangle = linalg.qr(terms.T, mode="raw", check_finite=False)
    _, singular, directions = linalg.svd(triangle, full_matrices=False, check_finite=False)
    present = singular > RANK_TOLERANCE * singular[0]
    return directions[present] / singular[present, None]
