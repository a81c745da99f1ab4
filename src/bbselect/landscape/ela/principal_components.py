"""pca: how the variance of X, and of X with y ("init"), spreads over principal components."""

import numpy as np

from bbselect.arrays import Floats
from bbselect.landscape.ela.design import Design, Samples
from bbselect.landscape.ela.feature_values import CONSTANT_Y, FeatureValues

_MEASURES = ("expl_var", "expl_var_PC1")
NAMES = tuple(
    f"pca.{measure}.{matrix}"
    for measure in _MEASURES
    for matrix in ("cov_x", "cor_x", "cov_init", "cor_init")
)

_SHARE_TO_EXPLAIN = 0.9


def compute(design: Design, samples: Samples, table: FeatureValues) -> None:
    d, x, y = design.dimension, design.standard, samples.standard
    if (x.sd == 0).any():
        table.rule_out(_names("cor_x") + _names("cor_init"), "a coordinate of X is constant")
    table.rule_out(_names("cor_init"), CONSTANT_Y, where=y.sd == 0)

    among_x = design.once(_correlations)
    joint = np.ones((len(y.sd), d + 1, d + 1))
    joint[:, :d, :d] = among_x
    joint[:, d, :d] = joint[:, :d, d] = np.matvec(x.scores, y.scores) / (design.size - 1)
    joint_sd = np.column_stack([np.tile(x.sd, (len(y.sd), 1)), y.sd])
    matrices = {
        "cov_x": _scaled_covariances(among_x, x.sd),
        "cor_x": among_x,
        "cov_init": _scaled_covariances(joint, joint_sd),
        "cor_init": joint,
    }
    for name, matrix in matrices.items():
        explained = np.cumsum(np.linalg.eigvalsh(matrix)[..., ::-1], axis=-1)
        shares = explained / explained[..., -1:]
        needed = (shares < _SHARE_TO_EXPLAIN).sum(axis=-1) + 1
        table.put(f"pca.expl_var.{name}", needed / shares.shape[-1])
        table.put(f"pca.expl_var_PC1.{name}", shares[..., 0])


def _names(matrix: str) -> list[str]:
    return [f"pca.{measure}.{matrix}" for measure in _MEASURES]


def _correlations(design: Design) -> Floats:
    scores = design.standard.scores
    return scores @ scores.T / (design.size - 1)


def _scaled_covariances(correlations: Floats, sd: Floats) -> Floats:
    """Return the covariances divided by the largest variance, which avoids overflow."""
    relative = sd / sd.max(axis=-1, keepdims=True)
    return correlations * relative[..., :, None] * relative[..., None, :]
