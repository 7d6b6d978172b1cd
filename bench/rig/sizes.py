"""One measure at a small size, the usual size and ten times that."""

import statistics
from collections.abc import Callable

from rig.session import Session


class Sizes:
    """`prepare` makes what is timed at one size. A short run leaves out the largest, and times each once."""

    def __init__(self, session: Session, unit: str, sizes: list[int], prepare: Callable[[int], object], repeats: int = 3):
        self.session, self.repeats = session, 1 if session.short else repeats
        sizes = sizes[:-1] if session.short else sizes
        self.label = f"{' / '.join(f'{size:,}' for size in sizes)} {unit}"
        self.prepared = [prepare(size) for size in sizes]

    def report(self, measure: str, seconds: Callable[..., float]) -> None:
        medians = (statistics.median(seconds(one) for _ in range(self.repeats)) for one in self.prepared)
        self.session.report(f"{measure}; {self.label}", " / ".join(f"{median:.2f} s" for median in medians))
