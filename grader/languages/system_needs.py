"""What an assignment's language needs installed on a machine that grades it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SystemNeeds:
    """Packages are named as Debian and Ubuntu name them."""

    # The compilers or interpreters, for a student to read.
    programs: tuple[str, ...]
    packages: tuple[str, ...]
    # Installed where the distribution has them, such as `gcc-12` beside an older default.
    further_packages: tuple[str, ...] = ()
    # What the assignment asks for and Gradescope's Ubuntu 22.04 has no package of, as in "gcc 14".
    beyond_gradescope: tuple[str, ...] = ()
