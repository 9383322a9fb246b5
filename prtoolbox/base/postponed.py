"""Results that are worked out only when they are needed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from copy import copy
from typing import Any


class Postponed(ABC):
    """A record's field that holds what its result is made from. Files and pickles never do."""

    @abstractmethod
    def stored(self) -> Any:
        """What `prsave` and pickle write in its place."""

    def __reduce__(self) -> Any:
        return copy, (self.stored(),)
