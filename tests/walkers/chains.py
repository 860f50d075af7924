import os
import subprocess
import sys
import textwrap

from tests.reference import walkers as reference


def matrix_of(chain):
    rows = chain.games.played
    games = zip(rows.home, rows.away, chain.to_home, chain.to_away, strict=True)
    return reference.step_matrix(len(chain.games.teams), games)


def run_python(script, **environment):
    command = [sys.executable, "-c", textwrap.dedent(script)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
