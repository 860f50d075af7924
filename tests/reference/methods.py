"""The methods as dense NumPy, straight from their equations. Each is for one connected group."""

import numpy as np


def matrix(games, to_home, to_away):
    """Entry (i, j) adds up what i got from its games with j, by weight."""
    rows, size = games.played, len(games.teams)
    home, away = rows.home.astype(int), rows.away.astype(int)
    cells = np.concatenate([home * size + away, away * size + home])
    values = np.concatenate([rows.weight * to_home, rows.weight * to_away])
    return np.bincount(cells, values, size * size).reshape(size, size)


def win_matrix(games):
    return matrix(games, games.played.result, 1 - games.played.result)


def colley(games):
    wins = win_matrix(games)
    met = wins + wins.T
    return np.linalg.solve(np.diag(2 + met.sum(1)) - met, 1 + (wins.sum(1) - wins.sum(0)) / 2)


def least_squares(games, margin=None, weight=None, home=None, start=None, ridge=0, home_pull=0):
    """The ratings and the home edge."""
    rows, size = games.played, len(games.teams)
    margin = rows.margin if margin is None else margin
    root = np.sqrt(rows.weight if weight is None else weight)
    design = np.zeros((len(rows), size + 1))
    design[np.arange(len(rows)), rows.home] = 1
    design[np.arange(len(rows)), rows.away] = -1
    venue = 1.0 * ~rows.neutral
    if home is not None:
        margin = margin - home * venue
    else:
        design[:, -1] = venue
    pulls = np.sqrt(np.append(np.full(size, float(ridge)), home_pull))
    anchors = pulls * np.append(np.zeros(size) if start is None else start, 0)
    system = np.vstack([design * root[:, None], np.diag(pulls)])
    solution = np.linalg.lstsq(system, np.append(margin * root, anchors), rcond=1e-12)[0]
    return solution[:-1], solution[-1] if home is None else home


def pagerank(games, damping=0.85):
    wins, size = win_matrix(games), len(games.teams)
    losses = wins.sum(0)
    votes = np.where(losses > 0, wins / np.where(losses > 0, losses, 1), 1 / size)
    return np.linalg.solve(np.eye(size) - damping * votes, np.full(size, (1 - damping) / size))


def bradley_terry(games, prior_games=1.0):
    """By Zermelo's iteration."""
    wins = win_matrix(games)
    strength = np.ones(len(wins))
    for _ in range(1_000_000):
        expected = ((wins + wins.T) / np.add.outer(strength, strength)).sum(1)
        better = (wins.sum(1) + prior_games) / (expected + 2 * prior_games / (strength + 1))
        if np.abs(better / strength - 1).max() < 1e-13:
            return better
        strength = better
    raise AssertionError("the reference did not converge")


def keener(games, share="skewed"):
    rows = games.played
    mine, theirs = rows.home_score, rows.away_score
    x = (mine + 1) / (mine + theirs + 2)
    if share == "skewed":
        x = 0.5 + np.sign(x - 0.5) * np.sqrt(np.abs(2 * x - 1)) / 2
    elif share == "score":
        x = np.where(mine + theirs > 0, mine / np.maximum(mine + theirs, 1e-300), 0.5)
    elif share == "wins":
        x = rows.result
    shares = matrix(games, x, 1 - x)
    if not all(_leads_everywhere(side > 0) for side in (shares, shares.T)):
        x = np.clip(x, 1e-6, 1 - 1e-6)
        shares = matrix(games, x, 1 - x)
    shares /= (shares + shares.T).sum(1, keepdims=True)
    # Power iteration, with enough of the old vector kept that it cannot swing.
    vector = np.full(len(shares), 1 / len(shares))
    for _ in range(2000):
        image = shares @ vector
        image /= image.sum()
        if np.abs(image / vector - 1).max() < 1e-12:
            return image
        vector = 0.8 * image + 0.2 * vector
    values, vectors = np.linalg.eig(shares)
    vector = vectors[:, values.real.argmax()].real
    return vector / vector.sum()


def keller(games):
    return keener(games, "wins")


def _leads_everywhere(edges):
    seen = np.arange(len(edges)) == 0
    while (more := edges[seen].any(0) & ~seen).any():
        seen |= more
    return seen.all()


def rpi_parts(games):
    wins = win_matrix(games)
    met = wins + wins.T
    played = met.sum(1)
    others = played - met  # [team, opponent]: the opponent's games against the rest
    fractions = np.where(others > 0, (wins.sum(1) - wins.T) / np.where(others > 0, others, 1), 0.5)
    owp = (met * fractions).sum(1) / played
    return wins.sum(1) / played, owp, met @ owp / played


def rpi(games):
    return np.array([0.25, 0.5, 0.25]) @ rpi_parts(games)


def cwr_map(games, b=1.0, gamma=6.0, home_win=1.0, home_loss=1.5):
    """The function whose fixed point the ratings are."""
    rows, ranked = games.played, len(games.teams) - games.field.pooled
    wins = matrix(games, rows.result * np.where(rows.neutral, 1, home_win), 1 - rows.result)
    losses = matrix(games, (1 - rows.result) * np.where(rows.neutral, 1, home_loss), rows.result)

    def image(z):
        u = wins @ z - b * losses @ (gamma / ranked - z)
        above = np.maximum(u - u[:ranked].min(), 0)
        return above / above.sum() if above.sum() > 1e-5 else z  # else all u are equal

    return image


def cwr(games):
    image, z = cwr_map(games), np.full(len(games.teams), 1 / len(games.teams))
    for _ in range(10_000):
        better = image(z)
        if np.abs(better - z).max() < 1e-14:
            return better
        z = 0.8 * better + 0.2 * z
    raise AssertionError("the reference did not converge")


def _logistic(x):
    return 1 / (1 + np.exp(-x))


def _chain(games, to_home):
    rates = matrix(games, to_home, 1 - to_home)
    rates -= np.diag(rates.sum(0))
    rates[-1] = 1
    return np.linalg.solve(rates, 1.0 * (np.arange(len(rates)) == len(rates) - 1))


def lrmc(games, a=0.02375, b=-0.0972):
    rows = games.played
    return _chain(games, _logistic(a * rows.margin + b * ~rows.neutral))


def mlrmc(games, a=0.0493, b=-0.2135):
    rows = games.played
    by_margin = _logistic(a * np.clip(rows.margin, -21, 21) + b * ~rows.neutral)
    return _chain(games, 0.2 * rows.result + 0.8 * by_margin)


def ln_mlrmc(games, a=0.3625, b=-0.1796):
    rows = games.played
    x = np.sign(rows.margin) * np.log(1 + np.abs(rows.margin))
    return _chain(games, _logistic(a * x + b * ~rows.neutral))
