"""The one lexer for C and C++."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.languages.c.lexer import COMMENTS_AND_LITERALS, blanked, string_literals, tokens

SOURCE = st.lists(st.sampled_from([*"\"'\\\n/*R()1 a#", "if", 'R"x(', ')x"'])).map("".join)


@pytest.mark.parametrize(
    ("source", "code"),
    [
        ("n = 1'000; // it's", "n = 1'000;"),
        ("a = 1'000, b = 2'000; /* c */ d", "a = 1'000, b = 2'000; d"),
        ('s = R"x(a )" // b)x"; t', "s = ; t"),
        ("a // one \\\n two\nb", "a b"),
        ("c = '\"'; d = '\\''; e", "c = ; d = ; e"),
        ('s = "/*"; t = "*/"; u', "s = ; t = ; u"),
        ('ERROR"(" x', "ERROR x"),
        ("a /* never closed", "a"),
    ],
)
def test_comments_and_literals_end_where_a_compiler_ends_them(source, code):
    assert " ".join(blanked(source, COMMENTS_AND_LITERALS).split()) == code


@given(SOURCE)
def test_blanking_keeps_every_offset_and_line(source):
    lines = blanked(source, COMMENTS_AND_LITERALS).split("\n")
    assert list(map(len, lines)) == list(map(len, source.split("\n")))


@given(SOURCE)
def test_tokens_hold_the_whole_text_and_know_their_lines(source):
    found = list(tokens(source))
    assert "".join("".join(token.text for token in found).split()) == "".join(source.split())
    for token in found:
        assert source.startswith(token.text, token.offset)
        assert token.line == source.count("\n", 0, token.offset) + 1


def test_a_string_in_a_comment_is_no_literal():
    assert string_literals('open("Deal.txt"); // or "other.txt"') == {"Deal.txt"}
