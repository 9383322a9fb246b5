"""The errors of csfc and csfmc above the Bayes rule, and the acid tests of their modules.

python -m benchmarks.csf_accuracy [bayes] [shapes] [acid] [saddle]
"""

import sys

import numpy as np

from prtoolbox import *
from tests.csf.acid import QUICK, SLOW
from tests.csf.problems import PROBLEMS, filtered
from tests.csf.reference import hard_spectra

DRAWS, TRAINING, TEST = 10, 20, 6000
TARGETS = {
    "A": {"csfc, chains given": 1.2, "csfmc, library given": None, "csfc": 3, "csfmc": 3},
    "B": {"csfmc, library given": 3, "csfmc": 7},
    "C": {"csfc, chains given": 0.7, "csfmc, library given": None, "csfc": None, "csfmc": None},
}


def bayes():
    print("| Problem | Bayes error, % | Classifier | Points above it | Target |")
    print("| --- | ---: | --- | ---: | --- |")
    for name, targets in TARGETS.items():
        problem = PROBLEMS[name]
        B = problem.draw(TEST // len(problem.classes), DRAWS)
        best = 100 * problem.bayes_error(B)
        trainers = {
            "csfc, chains given": csfc([], problem.chains),
            "csfmc, library given": csfmc([], problem.library),
            "csfc": csfc(),
            "csfmc": csfmc(),
        }
        for title, target in targets.items():
            U = trainers[title]
            errors = [
                B * (problem.draw(TRAINING, seed) * U.with_params(seed=seed)) * testc
                for seed in range(DRAWS)
            ]
            excess = 100 * np.mean(errors) - best
            verdict = f"{target}{', missed' * int(excess > target)}" if target else ""
            print(f"| {name} | {best:.1f} | {title} | {excess:.1f} | {verdict} |", flush=True)


def shapes():
    chains = [ldbm([], 5), ldbm([], 5, measure="asymmetric"), pcam(5)]
    trainers = [ldc(), *(csfc([], chain) for chain in chains), csfc(), csfmc()]
    print("| Error on cylinder, bell and funnel, % | 10 a class | 100 a class |")
    print("| --- | ---: | ---: |")
    B = gendatcbf([500] * 3, seed=DRAWS)
    prwarning("off")
    for U in trainers:
        errors = [
            np.mean([B * (gendatcbf([n] * 3, seed=seed) * U) * testc for seed in range(DRAWS)])
            for n in (10, 100)
        ]
        print(f"| {U.title} | {100 * errors[0]:.1f} | {100 * errors[1]:.1f} |", flush=True)


def acid():
    print("| Acid test | Mean error | Sd | Mass | Its noise | Limit |")
    print("| --- | ---: | ---: | ---: | ---: | --- |")
    for name, (test, limit) in (QUICK | SLOW).items():
        R = test(40000)
        figures = f"{R.mean:.3f} | {R.sd:.2f} | {R.mass:.3f} | {R.noise:.3f}"
        print(f"| {name} | {figures} | {limit}{', missed' * (abs(R.mass) > limit)} |", flush=True)


def saddle():
    """A saddle point that failed would raise."""
    print("| 500 spectra that span 80 dB | Largest change of log J with a gain of 1e10 |")
    print("| --- | ---: |")
    rng = np.random.default_rng(0)
    X = filtered(rng.normal(size=(500, 256)), hard_spectra(rng, 500, 256))
    for chain in (arm(8), arm(20), melm(20) * logm):
        plain, loud = (csfeatures(X * gain, chain)[1] for gain in (1, 1e10))
        print(f"| {chain.title} | {np.abs(loud + 256 * np.log(1e10) - plain).max():.1e} |")


if __name__ == "__main__":
    for study in (bayes, shapes, acid, saddle):
        if study.__name__ in sys.argv[1:] or not sys.argv[1:]:
            study()
