"""A size that no machine can hold is refused before anything large is made."""

import re
import subprocess
import sys

import pytest

from tests.support import ROOT

CALLS = """
gendatb(N); gendatl([N, 1]); gendatm(N); gendath(N); gendatcbf(N); gendattri([1, N, 1])
gendats(N); gendats(9, N); gendatc(9, N); gendatd(9, N); gendatgauss(N, np.eye(3))
genvoices(folder, [N]); genvoices(folder, [1], N); genvoices(folder, [1], rate=N)
S * framem(N); S * spectram(N); S * bandm(N); S * bandm(N, "log"); S * melm(N)
S * mfccm(N); S * mfccm(5, N); S * arm(N); S * dctm(N); S * energym(N); S * voicem(rate=N)
S * (framem(N) * melm); plotspec(S, window=N); plotwave(S, N)
I * im_resize([], (N, 2)); I * im_resize([], N + 0.5); I * im_resize([], N, "bicubic")
I * im_box([], N); I * im_box([], 0, N); I * im_center([], N); I * im_profile([], N)
I * im_gauss([], N); I * im_gauss([], 1, N, "full"); I * im_moments([], "zer", N)
I * im_moments([], "central", [[N, 0]]); show(I, N)
randomforestc(A, N); randomforestc(A, n_jobs=N); lmnc(A, N); bpxnc(A, [2, N]); neurc(A, N)
lmnc(A, 2, N, [], A); dtc(A, nfeat=N); prcrossval(A, ldc, 2, n_jobs=N)
plotc(ldc(A), gridsize=N); plotm(qdc(A), gridsize=N); plotm(qdc(A), 2, N); scatterd(A, N)
"""

# It runs in a process of its own, so that a call which does allocate hits a limit.
SWEEP = """
import resource, sys, types
import numpy as np, psutil
from prtoolbox import *

N, folder, *calls = int(sys.argv[1]), *sys.argv[2:]
A, I = gendatb(), im2obj(np.random.default_rng(0).random((3, 8, 8)))
S = prdataset(gendatcbf([2, 2, 2]), rate=8000)
psutil.virtual_memory = lambda: types.SimpleNamespace(total=16e9)
limit = psutil.Process().memory_info().vms + (4 << 30)
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
for call in calls:
    try:
        eval(call)
        print("accepted", call)
    except ValueError as error:
        print("refused", error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on the address space")
@pytest.mark.parametrize("size", [10**9, 10**15, 10**30])
def test_absurd_sizes_are_refused_with_the_size(size, tmp_path):
    calls = re.split(r"; |\n", CALLS.strip())
    command = [sys.executable, "-c", SWEEP, str(size), tmp_path, *calls]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    answers = run.stdout.splitlines()
    assert not run.returncode, (calls[len(answers)], run.stderr)
    for call, answer in zip(calls, answers, strict=True):
        assert re.match(r"refused .*(\d{9}|\d(,\d{3}){3}|e\+\d\d)", answer), (call, answer)
