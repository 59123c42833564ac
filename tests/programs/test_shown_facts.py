"""The facts that a reader found, as feedback shows them."""

from grader.answers.comparing import _shown


def test_a_fact_is_clipped_after_its_control_characters_are_spelled_out():
    [fact] = _shown({"hand": "\x1b" * 200}, [])
    assert fact.text == "\\x1b" * 25 + "\n[... 600 characters left out ...]\n" + "\\x1b" * 25
