import typing

from .comparison import compare as compare
from .errors import ConvergenceError as ConvergenceError
from .errors import FastrankError as FastrankError
from .errors import InputError as InputError
from .forecasts.formats import Bid as Bid
from .forecasts.formats import Playoff as Playoff
from .forecasts.result import Forecast as Forecast
from .forecasts.run import forecast as forecast
from .games import Games as Games
from .games.synthetic import synthetic as synthetic
from .intervals import rank_intervals as rank_intervals
from .lrmc_fit import fit_lrmc as fit_lrmc
from .matchups import predict as predict
from .ranking import Ranking as Ranking
from .reading import read as read
from .reading.inspection import inspect as inspect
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
