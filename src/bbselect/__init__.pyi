# These are the public names. Type checkers read this file, and so does `__init__.py`.

from .advice.ask_tell import Optimizer as Optimizer
from .advice.minimization import minimize as minimize
from .advice.recommendation import recommend as recommend
from .advice.recommendation import recommend_from_sample as recommend_from_sample
from .advice.scipy_interface import scipy_method as scipy_method
from .landscape.ela.features import ela_features as ela_features
from .optimizers.auto.optimizer import Auto as Auto
from .optimizers.cma.diagonal import DiagonalCMA as DiagonalCMA
from .optimizers.cma.modular import ModularCMA as ModularCMA
from .optimizers.de.current_to_best import DifferentialEvolution as DifferentialEvolution
from .optimizers.de.lshade import LSHADE as LSHADE
from .optimizers.de.modular import ModularDE as ModularDE
from .optimizers.gomea.optimizer import GOMEA as GOMEA
from .optimizers.local.bfgs import RestartedBFGS as RestartedBFGS
from .optimizers.local.cobyla import RestartedCOBYLA as RestartedCOBYLA
from .optimizers.particle_swarm import ParticleSwarm as ParticleSwarm
from .problems.function import Problem as Problem
from .problems.many_affine import ManyAffine as ManyAffine
from .problems.suites.registry import suite as suite
from .reports.benchmarking.compare import compare as compare
from .running.benchmark import benchmark as benchmark
from .running.own_solver import OwnSolver as OwnSolver
from .workflow.stored_selectors import apply_selector as apply_selector
