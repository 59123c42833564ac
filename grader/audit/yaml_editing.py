"""Small edits of a YAML file that leave its comments, layout and encoding as they are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import yaml

from grader.author_tools.scaffold.yaml_out import block, flow
from grader.basics.text import read_saved_text

_IDLE_LINE = re.compile(r"\s*(#.*)?")


class YamlFile:
    """Each edit reads the text again, so nodes from before it must not be used after it."""

    def __init__(self, content: bytes) -> None:
        saved = read_saved_text(content)
        self._codec = saved.codec
        if content.startswith("\ufeff".encode("utf-16-be")):
            self._codec, self._mark = "utf-16-be", "\ufeff"
        else:
            self._mark = ""
        self._newline = next((each for each in ("\r\n", "\n", "\r") if each in saved.text), "\n")
        self._text = saved.text.rstrip("\x1a").replace(self._newline, "\n")
        self._text += "\n" * (not self._text.endswith("\n"))

    @property
    def content(self) -> bytes:
        """Raises UnicodeEncodeError where an edit holds what the file's encoding cannot."""
        return (self._mark + self._text.replace("\n", self._newline)).encode(self._codec)

    @property
    def root(self) -> yaml.Node:
        node = yaml.compose(self._text, yaml.BaseLoader)
        assert node is not None, "An assignment that loads has no empty file."
        return node

    def replace(self, node: yaml.Node, value: Any) -> None:
        self._splice(node.start_mark.index, node.end_mark.index, flow(value))

    def append_item(self, node: yaml.Node, item: Any, comment: str = "") -> None:
        if _is_flow(node):
            self._append_in_flow(node, [flow(item)])
            return
        dash = re.compile(r"(?m)^ *-").search(self._text, self._line_start(node.start_mark.index))
        margin = len(dash[0]) - 1 if dash else 0
        text = block(item, margin + 2)[margin + 2 :] if isinstance(item, Mapping) else flow(item)
        lines = [f"# {comment}"] * bool(comment) + [f"- {text}"]
        self._append_lines(node, [" " * margin + line for line in lines])

    def append_keys(self, node: yaml.Node, keys: Mapping[str, Any]) -> None:
        if _is_flow(node):
            self._append_in_flow(node, [flow({key: value})[1:-1] for key, value in keys.items()])
        else:
            self._append_lines(node, _block_lines(keys, node.value[0][0].start_mark.column))

    def _append_in_flow(self, node: yaml.Node, entries: Sequence[str]) -> None:
        """At the front, where no comment or trailing comma is in the way."""
        opening = re.compile(r"[\[{]").search(self._text, node.start_mark.index)
        at = opening.end() if opening else node.start_mark.index
        self._splice(at, at, ", ".join(entries) + ", " * bool(node.value))

    def _append_lines(self, node: yaml.Node, lines: Sequence[str]) -> None:
        # A block ends where the next thing starts, and the comments before that belong to it.
        at = self._line_start(node.end_mark.index)
        while at > max(_last_text_end(node), 0) and _IDLE_LINE.fullmatch(
            self._text[(start := self._line_start(at - 1)) : at - 1]
        ):
            at = start
        self._splice(at, at, "".join(f"{line}\n" for line in lines))

    def _line_start(self, index: int) -> int:
        return self._text.rfind("\n", 0, index) + 1

    def _splice(self, start: int, end: int, text: str) -> None:
        self._text = self._text[:start] + text + self._text[end:]


def member(node: yaml.Node | None, key: str) -> yaml.Node | None:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    found: yaml.Node | None = next((value for name, value in pairs if name.value == key), None)
    return found


def nodes_under(node: yaml.Node) -> Iterator[yaml.Node]:
    yield node
    if not isinstance(node, yaml.ScalarNode):
        for each in node.value:
            yield from nodes_under(each[1] if isinstance(each, tuple) else each)


def _is_flow(node: yaml.Node) -> bool:
    return bool(getattr(node, "flow_style", False))


def _last_text_end(node: yaml.Node) -> int:
    """A line of a `|` text may look like a comment or a gap."""
    texts = (
        n for n in nodes_under(node) if isinstance(n, yaml.ScalarNode) and n.style in ("|", ">")
    )
    return max((each.end_mark.index for each in texts), default=0)


def _block_lines(keys: Mapping[str, Any], indent: int) -> list[str]:
    """An entry to a line, so that one can be deleted."""
    lines, margin = [], " " * indent
    for key, value in keys.items():
        head = f"{margin}{flow(key)}:"
        if isinstance(value, Mapping):
            lines += [head, *_block_lines(value, indent + 2)]
        elif isinstance(value, list | tuple):
            texts = (
                block(v, indent + 4)[indent + 4 :] if isinstance(v, Mapping) else flow(v)
                for v in value
            )
            lines += [head, *(f"{margin}  - {text}" for text in texts)]
        else:
            lines.append(f"{head} {flow(value)}")
    return lines
