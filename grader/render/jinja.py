"""The one Jinja environment for `templates/`."""

import base64
import hashlib
import marshal
import re
from collections.abc import MutableMapping
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from grader.basics.resources import TEMPLATES
from grader.basics.storage import cached, digest
from grader.basics.text import count_of, format_points, printable
from grader.render.comparison import comparison_of

# A batch writes these thousands of times.
_COMPACTED = "report/"
_QUOTED_CODE = re.compile(r"`([^`\n]+)`")


def template(name: str) -> jinja2.Template:
    """`name` is relative to `templates/`. Values are escaped in `.html` and `.html.j2` files."""
    return _environment().get_template(name)


@cache
def script_hash(name: str) -> str:
    """By which a page's security policy lets the script in this template run, and no other."""
    script = template(name).render().encode()
    return "sha256-" + base64.b64encode(hashlib.sha256(script).digest()).decode()


def prose(text: str) -> Markup:
    """A sentence as HTML, with what it quotes in backticks set as code."""
    return Markup(_QUOTED_CODE.sub(r"<code>\1</code>", str(escape(text))))


def _compacted(name: str, source: str) -> str:
    """One of our own templates without its indentation, and a style or script without comments."""
    source = re.sub(r"(?m)^ +", "", source)
    if name.endswith(".css"):
        source = re.sub(r"/\*.*?\*/\n|(?<=[{:;,]) (?!#)| (?=[{}])", "", source)
    return re.sub(r"(?m)^//.*\n", "", source) if name.endswith(".js") else source


class _CachingLoader(jinja2.FileSystemLoader):
    """Keeps compiled templates in our cache, which, unlike Jinja's own, survives damage."""

    def load(
        self,
        environment: jinja2.Environment,
        name: str,
        globals: MutableMapping[str, Any] | None = None,
    ) -> jinja2.Template:
        source, path, _ = self.get_source(environment, name)
        if name.startswith(_COMPACTED):
            source = _compacted(name, source)
        # The settings below shape the compiled code, so this file is part of the key.
        key = digest(source, path, jinja2.__version__, MAGIC_NUMBER, Path(__file__).read_bytes())
        code = cached(
            "templates", key, lambda: marshal.dumps(environment.compile(source, name, path))
        )
        return jinja2.Template.from_code(environment, marshal.loads(code), globals or {})


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_CachingLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(("html", "html.j2")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters.update(
        points=format_points,
        count_of=count_of,
        prose=prose,
        printable=printable,
        comparison=comparison_of,
    )
    return environment
