"""How many jobs this machine runs at once."""

import os
import sys


def usable_cores() -> int:
    """A cluster's job or a container may be given only some of the machine's cores."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
