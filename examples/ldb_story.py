"""The Local Discriminant Basis from signals to classifier, on cylinders, bells and funnels."""

from importlib.util import find_spec

import matplotlib.pyplot as plt

from prtoolbox import *

A, B = gendatcbf([100, 100, 100], seed=0), gendatcbf([1000, 1000, 1000], seed=1)
figure, panels = plt.subplots(4, 2, figsize=(10, 12), layout="constrained")
panel = iter(panels.flat)

# Look at the signals.
wiggle(B, 9, ax=next(panel)).set_title("Cylinders (1), bells (2) and funnels (3)")

# Fit the basis. See which nodes it took, and which of their coordinates matter.
W = A * ldbm([], "auto", "coif2", power="fisher")
plotmeasure(W, ax=next(panel)).set_title("The measure, with the chosen nodes")
plottiling(W[:, :6], ax=next(panel)).set_title("The tiling, with the best six features")

# Choose the number of features: 'auto' took the elbow, and W[:, :n] takes any other.
plotpowers(W, ax=next(panel)).set_title("The sorted powers")
six = W[:, :6]
print(six.features, end="\n\n")
wiggle(six, ax=next(panel)).set_title("The best six basis vectors")

# Rebuild the signals from six features: what is left is what tells the classes apart.
wiggle(six.inverse(B * six), 9, ax=next(panel)).set_title("The signals from six features")

# Classify.
classifiers = {"ldc": ldc} | ({"treec": treec} if find_spec("sklearn") else {})
counts, ax = [1, 2, 4, 6, 10, 20, 40, 80, 128], next(panel)
for name, U in classifiers.items():
    errors = [B * (A * (W[:, :n] * U)) * testc for n in counts]
    ax.semilogx(counts, errors, ".-", label=name)
    print(
        f"{name}: error {B * (A * U) * testc:.1%} on the samples, {errors[3]:.1%} on six features"
    )
ax.set(title="Test error", xlabel="number of features", ylim=(0, 0.3))
ax.legend()

# The events shift from signal to signal, which ldbc tolerates and a single basis does not.
V = A * ldbc
print(f"ldbc: error {B * V * testc:.1%}")
plotrelevance(V, ax=next(panel)).set_title("What decides in ldbc")

figure.savefig("ldb_story.png", dpi=72)
