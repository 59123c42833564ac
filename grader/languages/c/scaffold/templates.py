"""The templates of the C files that `grader new` writes."""

from functools import cache

import jinja2

from grader.basics.resources import TEMPLATES


def rendered(name: str, **values: object) -> str:
    return _environment().get_template(name).render(values)


@cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES / "scaffold"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
