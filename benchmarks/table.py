"""The results, and the Markdown in which they are printed."""

import os
import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader import __version__
from grader.basics.cores import usable_cores


@dataclass(frozen=True)
class Row:
    measure: str
    # None if it could not be measured. `basis` then says why.
    value: float | None
    # The target: the most that the value may be. None for a cost that is only stated.
    limit: float | None
    unit: str
    basis: str

    def cells(self) -> tuple[str, ...]:
        target = "" if self.limit is None else f"{self.limit:g}{self.unit}"
        if self.value is None:
            return self.measure, "not measured", target, "", self.basis
        met = "" if self.limit is None else "yes" if self.value <= self.limit else "**no**"
        digits = {" x": 2, " s": 2, "%": 1}.get(self.unit, 0)
        return self.measure, f"{self.value:.{digits}f}{self.unit}", target, met, self.basis


def markdown(rows: Sequence[Row]) -> str:
    header = ("Measure", "Result", "Target, at most", "Met", "From")
    lines = [header, ("---",) * len(header), *(row.cells() for row in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def hardware() -> str:
    model = re.search(r"^model name\s*: (.+)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / (1 << 30)
    system = platform.freedesktop_os_release().get("PRETTY_NAME", "Linux")
    return (
        f"{usable_cores()} cores of {model[1] if model else platform.machine()}, "
        f"{gigabytes:.0f} GB, {system}, Python {platform.python_version()}, grader {__version__}; "
        f"load average {os.getloadavg()[0]:.1f} at the start"
    )
