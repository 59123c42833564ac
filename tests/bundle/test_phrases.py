from hypothesis import given
from hypothesis import strategies as st

from grader.bundle.phrases import function_bodies, phrases, phrases_of_any_code, share_found
from tests.bundle.support import OTHER_SOLUTION, SOLUTION, STUB

TOKENS = ["int", "x", "1", "=", "+", ";", "(", ")", "{", "}", '"a // b"', "'\"'"]
GAPS = [" ", "\n", "\r\n", "\t", " /* note */ ", " // note\n", "\n#ifdef A\n", "\n#endif\n"]


@given(st.lists(st.tuples(st.sampled_from(TOKENS), st.sampled_from(GAPS)), min_size=6))
def test_layout_comments_and_switches_do_not_matter(pieces):
    plain = " ".join(token for token, _ in pieces)
    assert (
        phrases("a.c", "".join(token + gap for token, gap in pieces))
        == phrases("a.c", plain)
        != frozenset()
    )


@given(st.lists(st.sampled_from(TOKENS), min_size=6), st.sampled_from(["// ", " * "]))
def test_commented_out_code_is_found_only_with_comments(tokens, margin):
    comment = "".join(f"{margin}{token}\n" for token in tokens)
    if margin == " * ":
        comment = f"/*\n{comment} */"
    assert phrases("a.c", comment) == frozenset()
    assert phrases_of_any_code(comment) >= phrases("a.c", " ".join(tokens))


def test_a_body_is_found_in_its_own_file_and_not_in_other_answers():
    bodies = dict(function_bodies("digits.c", SOLUTION))
    assert list(bodies) == ["magnitude", "digit_sum"]
    assert share_found(bodies["digit_sum"], phrases("a.c", SOLUTION)) == 1
    assert share_found(bodies["digit_sum"], phrases("a.c", STUB + OTHER_SOLUTION)) == 0
