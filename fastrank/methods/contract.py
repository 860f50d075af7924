"""What a method is: a function of games and options, with what it declares about itself."""

import functools
import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypedDict, TypeVar, Unpack, overload

import numpy as np

from fastrank.base.errors import InputError
from fastrank.games import Games
from fastrank.results.ranking import Ranking
from fastrank.running.processes import send_by_value

from .terms import Terms

F = TypeVar("F", bound=Callable[..., object])
Options = Mapping[str, object]
# From factors[game, draw] on the weights to strengths[draw, team], or None if it cannot.
Reweigher = Callable[[np.ndarray], np.ndarray | None]
_TOO_EARLY = (
    "So early in a season, this method knows almost nothing yet. For a believable ranking, "
    "give last season's games too, and use the method dynamic."
)


class Curve(NamedTuple):
    """A quick way to rate at many values of one option."""

    option: str
    # From games, the values and the other options: the games as rated, and strengths[value, team].
    strengths: Callable[..., tuple[Games, np.ndarray]]


class Declarations(TypedDict, total=False):
    """The keywords of `method`."""

    needs_scores: bool | Callable[[Options], bool]
    needs_dates: bool
    takes_weights: bool
    ordered: bool
    chain: bool
    terms: Callable[[Any], Terms | None]
    carries_state: bool
    curve: Curve
    reweigher: Callable[[Ranking, Games], Reweigher]


@dataclass(frozen=True, eq=False)
class Method:
    """A function, its options and its declarations. Other code reads these, never the name."""

    name: str
    function: Callable[..., Any]
    options: tuple[str, ...]
    defaults: Options  # the options that may be left out
    takes_any_option: bool  # it has **options
    needs_scores: bool | Callable[[Options], bool] = False
    needs_dates: bool = False
    takes_weights: bool = False
    ordered: bool = False
    chain: bool = False
    terms: Callable[[Any], Terms | None] | None = None
    carries_state: bool = False
    curve: Curve | None = None
    reweigher: Callable[[Ranking, Games], Reweigher] | None = None

    @classmethod
    def of(cls, function: Callable[..., Any], **declared: Unpack[Declarations]) -> "Method":
        """The method that `method` declared for a function, or else one that claims nothing."""
        known = getattr(function, "declared", None)
        if not declared and isinstance(known, cls) and known.function is function:
            return known
        name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
        parameters = list(inspect.signature(function).parameters.values())
        options = [p for p in parameters[1:] if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
        defaults = {p.name: p.default for p in options if p.default is not p.empty}
        open_ended = any(p.kind is p.VAR_KEYWORD for p in parameters)
        found = cls(
            name, function, tuple(p.name for p in options), defaults, open_ended, **declared
        )
        if found.is_users:
            send_by_value(sys.modules.get(function.__module__))
        return found

    @property
    def required(self) -> tuple[str, ...]:
        """Options with no default, such as polls."""
        return tuple(option for option in self.options if option not in self.defaults)

    @property
    def is_users(self) -> bool:
        return not str(self.function.__module__).startswith("fastrank.")

    def takes(self, option: str) -> bool:
        return self.takes_any_option or option in self.options

    def wants_scores(self, settings: Options) -> bool:
        return self.needs_scores(settings) if callable(self.needs_scores) else self.needs_scores

    def suits(self, games: Games) -> bool:
        """Whether it runs on these games alone, with no options."""
        unscored = self.wants_scores(self.defaults) and np.isnan(games.played.margin).any()
        undated = self.needs_dates and np.isnat(games.played.date).any()
        return not (self.required or unscored or undated)

    def settings(self, options: Options) -> dict[str, Any]:
        """The defaults, with a user's options in their place."""
        for name in options:
            if not self.takes(name):
                takes = ", ".join(self.options) or "none"
                raise InputError(f"{self.name} has no option {name!r}; it takes {takes}")
        for name in self.required:
            if name not in options:
                raise InputError(f"{self.name} needs the option {name!r}")
        return {**self.defaults, **options}

    def on_threads(self, options: Options, threads: int | None) -> dict[str, Any]:
        """The options, with `threads` if the method has that option and they leave it open."""
        takes = threads is not None and "threads" in self.options and options.get("threads") is None
        return {**options, "threads": threads} if takes else dict(options)

    def run(self, games: Games, options: Options | None = None) -> Ranking:
        """Rate the games with options that came from a user as a mapping."""
        options = options or {}
        self.settings(options)
        if getattr(self.function, "declared", None) is self:
            return self.function(games, **options)
        return self.apply(self.function, games, options)

    def apply(self, body: Callable[..., Any], games: Games, options: Options) -> Ranking:
        """Check the games against the declarations, rate them, and label the result."""
        require_games(games)
        settings = {**self.defaults, **options}
        if self.wants_scores(settings):
            games.require_scores(self.name)
        if self.needs_dates:
            games.require_dates(self.name)
        rated = body(games, **options)
        ranking = rated if isinstance(rated, Ranking) else Ranking(games, rated)
        if ranking.games is not games and ranking.games.teams != games.teams:
            raise InputError(f"{self.name} must rate the teams of the games that it is given")
        remarks = ranking.remarks
        if not self.takes_weights and (games.played.weight != 1).any():
            remarks += (f"{self.name} does not declare takes_weights, so it may ignore weights.",)
        if games.is_early and not self.carries_state and settings.get("prior") is None:
            remarks += (_TOO_EARLY,)
        return ranking.labelled(
            method=self.name, settings=settings, rated_by=self.function, remarks=remarks
        )


@overload
def method(function: F, /) -> F: ...
@overload
def method(**declared: Unpack[Declarations]) -> Callable[[F], F]: ...
def method(
    function: Callable[..., object] | None = None, /, **declared: Unpack[Declarations]
) -> Any:
    """Declare a ranking method: `function(games, *, options)`, which returns ratings.

    It may return a `Ranking`, or the values that one takes. Use this as `@method`, or with
    keywords. A bare function works wherever a method does, and declares nothing.

    Parameters
    ----------
    function : callable
        The method.
    needs_scores : bool or callable
        Whether games without scores are refused. A callable decides from the options.
    needs_dates : bool
        Whether games without dates are refused.
    takes_weights : bool
        Whether it counts each game by `games.weights`.
    ordered : bool
        Whether the order of the games matters.
    chain : bool
        Whether it returns a `ChainRanking`, which walkers can simulate.
    terms : callable, optional
        From a ranking to its linear `Terms`, with which a forecast need not call the method.
    carries_state : bool
        Whether ratings carry on through time, so that earlier seasons are given to it too.
    curve : Curve, optional
        A quick way to rate at many values of one option, for studies.
    reweigher : callable, optional
        From a ranking and its games, a quick way to rate them under many weights, for intervals.

    Returns
    -------
    callable
        The function, which now checks its games and returns a labelled `Ranking`.

    Examples
    --------
    >>> import fastrank as fr
    >>> @fr.method
    ... def wins(games):
    ...     return games.records[:, 0]
    >>> games = fr.Games.from_results(["Ash", "Elm"], ["Elm", "Oak"])
    >>> wins(games).ranks.tolist()
    [1, 1, 3]
    """
    if function is None:
        return functools.partial(method, **declared)

    @functools.wraps(function)
    def checked(games: Games, *values: Any, **options: Any) -> Ranking:
        if values:
            inspect.signature(function).bind(games, *values, **options)  # or a TypeError
            options |= zip(known.options, values, strict=False)
        return known.apply(function, games, options)

    known = checked.declared = Method.of(checked, **declared)  # type: ignore[attr-defined]
    return checked


def require_games(games: Games) -> None:
    if not isinstance(games, Games):
        raise InputError(f"expected Games, from fastrank.read, not {type(games).__name__}")
    games.require_games()
