"""The shared set of flags, rewrites and stand-in headers behind `build.first_year_habits`."""

from grader.assignment.spec import AssignmentSpec, BuildSpec
from grader.assignment.yaml_text import load_record
from grader.basics.resources import TEMPLATES

SHARED_HABITS = TEMPLATES / "first_year"
# Where a loaded assignment, and so a bundle, holds the headers.
_INCLUDE_FOLDER = "first-year-headers"


def with_first_year_habits(spec: AssignmentSpec) -> tuple[AssignmentSpec, dict[str, bytes]]:
    """The assignment as if it had spelt the set out, and the files that it then names."""
    build, shared = spec.build, load_record(SHARED_HABITS / "build.yaml", BuildSpec)
    changes: dict[str, object] = {
        "first_year_habits": False,
        "habits": (*build.habits, *shared.habits),
        "include_folders": (_INCLUDE_FOLDER, *build.include_folders),
    }
    for language in ("c", "cpp"):
        if own := getattr(build, language):
            keys, more = ("flags", "optional_flags", "fallback_flags"), getattr(shared, language)
            joined = {key: (*getattr(own, key), *getattr(more, key)) for key in keys}
            changes[language] = own.model_copy(update=joined)
    headers = sorted((SHARED_HABITS / "include").glob("*.h"))
    files = {f"{_INCLUDE_FOLDER}/{path.name}": path.read_bytes() for path in headers}
    return spec.model_copy(update={"build": build.model_copy(update=changes)}), files
