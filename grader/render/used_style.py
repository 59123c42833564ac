"""The part of a style sheet that one page uses. A batch writes thousands that must stand alone."""

import re
from functools import lru_cache

_CLASS_ATTRIBUTE = re.compile(r'class="([^"<>]*)"')
_RULE = re.compile(r"([^{}]+)\{[^{}]*\}")
_CLASS = re.compile(r"\.([a-z][\w-]*)")


def used_style(style: str, page: str) -> str:
    """Without the rules for classes that the page lacks. Its scripts must add no class."""
    return _for_classes(style, frozenset(" ".join(set(_CLASS_ATTRIBUTE.findall(page))).split()))


@lru_cache(maxsize=64)
def _for_classes(style: str, classes: frozenset[str]) -> str:
    def may_apply(selectors: str) -> bool:
        # In brackets, as in `:not(.a, .b)`, a class need not be present.
        return "(" in selectors or any(
            classes.issuperset(_CLASS.findall(selector)) for selector in selectors.split(",")
        )

    return _RULE.sub(lambda rule: rule[0] if may_apply(rule[1]) else "", style)
