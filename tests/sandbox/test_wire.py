"""The two ends of the wire agree, on any content."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.basics.resources import PACKAGE
from grader.errors import SandboxError
from grader.sandbox import wire
from grader.sandbox.program import PRELOAD, SUPERVISOR
from grader.sandbox.protocol import Command
from tests.sandboxes import sandbox_or_skip
from tests.support import needs

TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=12)
NAMES = TEXTS.filter(lambda name: "/" not in name and name not in ("", ".", ".."))
CONTENTS = st.tuples(st.binary(max_size=4), st.sampled_from([1, 9000])).map(lambda p: p[0] * p[1])


@pytest.fixture(scope="module")
def session():
    with sandbox_or_skip("none").session() as session:
        yield session


@settings(max_examples=40)
@given(st.lists(TEXTS, max_size=3), st.dictionaries(NAMES, CONTENTS, max_size=3), CONTENTS)
def test_arguments_files_and_input_come_back_as_sent(session, words, files, stdin):
    argv = ("sh", "-c", 'cat; for word; do printf "%s/" "$word"; done >&2', "sh", *words)
    run = session.run(Command(argv, files=files, stdin=stdin, collect=tuple(files)))
    assert (run.stdout, run.files) == (stdin, files)
    assert run.stderr.decode() == "".join(f"{word}/" for word in words)


def test_a_large_file_is_sent_once():
    writer, command = wire.RequestWriter({}), Command(("true",), files={"a": bytes(100_000)})
    first, second = (sum(map(len, writer.encode(number, command))) for number in range(2))
    assert second < 1000 < 100_000 < first


def test_files_past_what_is_kept_still_arrive(session, monkeypatch):
    monkeypatch.setattr(wire, "MAX_KEPT_BYTES", 0)
    files = {"a": b"not kept" * 9000}
    assert session.run(Command(("cat", "a"), files=files)).stdout == files["a"]


def test_files_past_the_limit_are_refused(session, monkeypatch):
    monkeypatch.setattr(wire, "MAX_FILE_BYTES", 1 << 20)
    with pytest.raises(SandboxError, match="more than the 1 MB"):
        session.run(Command(("true",), files={"a": bytes(2 << 20)}))


@needs("gcc")
@pytest.mark.parametrize("part", [SUPERVISOR, PRELOAD])
def test_the_c_parts_compile_without_a_warning(
    part,
):
    sources = sorted((PACKAGE / "sandbox" / part).glob("*.c"))
    subprocess.run(["gcc", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", *sources], check=True)
