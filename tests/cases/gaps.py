from prtoolbox import misval
from tests.cases import Case, signals

CASES = [Case(misval), Case(misval, "median", [0, 2]), Case(misval, "linear", data=signals)]
