"""The zip that Gradescope builds an autograder from."""

from collections.abc import Sequence

from grader.assignment.model import Assignment
from grader.assignment.spec import AssignmentSpec
from grader.bundle.contents import bundle_contents, verbatim
from grader.bundle.portable import portable_assignment_files
from grader.languages.registry import language_for

DEFAULT_TIER_MB = 768
HARNESS_MB = 200


def gradescope_bundle(assignment: Assignment, *, packages: Sequence[str] = ()) -> dict[str, bytes]:
    files = portable_assignment_files(assignment)
    scripts = {name: verbatim(f"gradescope/{name}") for name in ("setup.sh", "run_autograder")}
    return bundle_contents(assignment.spec, files, "gradescope", packages) | scripts


def toolchain_warning(spec: AssignmentSpec) -> str | None:
    if not (absent := language_for(spec).system_needs(spec).beyond_gradescope):
        return None
    return (
        f"Ubuntu 22.04 cannot grade with {' or '.join(absent)}, so the autograder's build will "
        "fail there. Choose a base image that has it, or change `version` under `build` and "
        "validate the assignment with that compiler."
    )


def tier_warning(spec: AssignmentSpec) -> str | None:
    """Past the container's own limit, the kernel may end the harness in the student's stead."""
    needed = max(spec.limits.memory_mb, spec.limits.build_memory_mb) + HARNESS_MB
    if needed <= DEFAULT_TIER_MB:
        return None
    return (
        f"This assignment's limits need about {needed:,} MB, and Gradescope's default container "
        f"has {DEFAULT_TIER_MB} MB. Choose a larger one in the assignment's settings."
    )
