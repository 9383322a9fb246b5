"""Prints the oldest Python that setup.py allows, or its oldest libraries as pip's constraints."""

import sys
from importlib.metadata import metadata, requires

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet


def least(specifiers: SpecifierSet) -> str | None:
    return next((each.version for each in specifiers if each.operator == ">="), None)


if sys.argv[1] == "python":
    print(least(SpecifierSet(metadata("prtoolbox")["Requires-Python"])))
else:
    for requirement in map(Requirement, requires("prtoolbox")):
        if version := least(requirement.specifier):
            print(f"{requirement.name}=={version}")
