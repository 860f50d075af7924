"""Past each stated limit, at its real size, the refusal is quick and needs little memory."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits")

SCRIPT = """
import gzip, io, resource, sys
import numpy as np, psutil
import fastrank as fr

small, large = fr.synthetic(16, 8), fr.synthetic(6000, 8)
dense, long = fr.synthetic(100, 1100), fr.synthetic(4, 200)
fr.sweep(small, p=[0.6]), fr.bayes(small), fr.study(small)
fr.read(io.StringIO("winner,loser\\nA,B"))
with open("sparse.csv", "wb") as file:
    file.truncate(2**31 + 1)
bomb = gzip.compress(b"A,B\\n" * 2**22) * 129
everyone = np.broadcast_to(0, 50_000_001)

# Caps on the memory and the processor time that the refusals may add.
process = psutil.Process()
memory = process.memory_info().data + 1500 * 2**20
resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
seconds = int(sum(process.cpu_times()[:2])) + 60
resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
for call in sys.argv[1:]:
    try:
        print("accepted", type(eval(call)))
    except fr.InputError as error:
        print(error)
"""

REFUSALS = {
    "fr.read('sparse.csv')": "2,147,483,648 bytes",
    "fr.read(io.BytesIO(bomb))": "2,147,483,648 bytes",
    "fr.read(io.BytesIO(b'x' * 10**7))": "100,000 bytes",
    "fr.read(io.BytesIO(b'A,B\\n' * 50_000_002))": "limit of 50,000,000",
    "fr.Games.from_results(everyone, everyone)": "limit of 50,000,000",
    "fr.synthetic(10**7)": "limit of 5,000,000",
    "fr.synthetic(10**6, 1000)": "limit of 50,000,000",
    "fr.simulate(small, steps=1e16)": "1,000,000,000,000,000",
    "fr.simulate(small, threads=10**6)": "1,024",
    "fr.sweep(large, p=np.broadcast_to(0.6, 10**10))": "GB",
    "fr.leverage(large, large.teams[0])": "5,000",
    "fr.sortacus(fr.synthetic(2_500_000, 1), noise=0.7)": "limit of 16 GB",
    "fr.rank_intervals(fr.colley(large), draws=10**6)": "draws",
    "fr.forecast(large, until='2000-09-20')": "limit of 1,000",
    "fr.forecast(dense, until='2000-09-20')": "forecast's limit",
    "fr.forecast(long, until='2000-09-20')": "limit of 120",
    "fr.forecast(small, until='2000-09-20', sims=10**10)": "1,000,000,000",
    "fr.study(small, grid={'p': np.broadcast_to(0.6, 10**9)})": "limit of 100,000",
    "fr.study(small, grid={'p': [0.6] * 1000, 'half_life': range(1, 1000)})": "limit of 100,000",
    "fr.study(large, grid={'p': [0.6] * 20_000}, predict=None)": "limit of 100,000,000",
}


def test_refusals_under_a_cap(tmp_path):
    command = [sys.executable, "-c", SCRIPT, *REFUSALS]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    for (call, expected), message in zip(REFUSALS.items(), done.stdout.splitlines(), strict=True):
        assert expected in message, call
