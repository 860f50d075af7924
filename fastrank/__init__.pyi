import typing

from .base.errors import ConvergenceError as ConvergenceError
from .base.errors import FastrankError as FastrankError
from .base.errors import InputError as InputError
from .comparisons.compare import compare as compare
from .comparisons.intervals import rank_intervals as rank_intervals
from .forecasts.formats import Bid as Bid
from .forecasts.formats import Playoff as Playoff
from .forecasts.result import Forecast as Forecast
from .forecasts.run import forecast as forecast
from .games import Games as Games
from .games.synthetic import synthetic as synthetic
from .methods.lrmc_fit import fit_lrmc as fit_lrmc
from .reading import read as read
from .results.inspection import inspect as inspect
from .results.matchups import predict as predict
from .results.ranking import Ranking as Ranking
from .studies.result import Study as Study
from .studies.run import study as study
from .sweeps.explain import Explanation as Explanation
from .sweeps.explain import explain as explain
from .sweeps.leverage import Leverage as Leverage
from .sweeps.leverage import leverage as leverage
from .sweeps.sweep import Sweep as Sweep
from .sweeps.sweep import sweep as sweep
from .walkers import Simulation as Simulation
from .walkers import simulate as simulate

# Every method in the registry is an attribute too.
def __getattr__(name: str) -> typing.Callable[..., Ranking]: ...
