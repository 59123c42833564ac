import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.basics.text import read_saved_text
from grader.languages.source_text import convert_source, guess_in_code

CODE = "int twice(int x) {{\n    int y = x; // {}\n    y *= 2;\n    return y;\n}}\n"


def ending_in_a_backslash(codec):
    pairs = (bytes([lead, 0x5C]).decode(codec, "ignore") for lead in range(0x81, 0xFF))
    return [pair for pair in pairs if len(pair) == 1 and not pair.isascii()]


@pytest.mark.parametrize("codec", ["cp932", "big5", "gbk"])
@pytest.mark.parametrize("before", ["", "日本"])
@pytest.mark.parametrize("line_end", ["\n", " \r\n", "\r"])
def test_a_double_byte_comment_never_swallows_the_next_line(codec, before, line_end):
    for character in ending_in_a_backslash(codec)[::8]:
        data = CODE.format(before + character).replace("\n", line_end).encode(codec)
        text, changes = convert_source("twice.c", data)
        lines = [line.strip() for line in text.split("\n")]
        assert not lines[1].endswith("\\")
        assert lines[2] == "y *= 2;"
        assert "save it as UTF-8" in changes[0]
        assert guess_in_code(changes) is None


@pytest.mark.parametrize(
    "text",
    [
        CODE.format("Zoë"),
        CODE.format("Größe – “doppelt”"),
        'int main(void) { printf("café\\n¿Qué año?\\n"); }\n',
        '#define SAY puts("é\\\nb")\n',
    ],
)
def test_a_western_source_keeps_its_text(text):
    assert convert_source("twice.c", text.encode("cp1252"))[0] == text


@pytest.mark.parametrize(("comment", "codec"), [("удвоить", "cp1251"), ("二倍にする", "cp932")])
def test_a_comment_that_does_no_harm_keeps_the_digest_that_marks_are_tied_to(comment, codec):
    data = CODE.format(comment).encode(codec)
    assert convert_source("twice.c", data)[0] == data.decode("cp1252")


@pytest.mark.parametrize(
    ("words", "codec"), [("結果を表示します", "cp932"), ("Введите число", "cp1251")]
)
def test_a_guess_that_reaches_the_code_is_marked_as_such(words, codec):
    text = f'int main(void) {{ puts("{words}"); }}\n'
    converted, changes = convert_source("main.c", text.encode(codec))
    assert converted == text
    assert guess_in_code(changes)


@pytest.mark.parametrize(
    ("names", "codec"),
    [
        ("Zoë Åberg", "cp1252"),
        ("Łukasz Wałęsa\nMałgorzata Żółć", "cp1250"),
        ("Иван Петров", "cp1251"),
        ("王伟\n李娜\n张秀英", "gbk"),
    ],
)
def test_a_code_page_is_guessed_and_the_guess_is_said(names, codec):
    saved = read_saved_text(f"name\n{names}\n".encode(codec))
    assert saved.text == f"name\n{names}\n"
    [note] = saved.notes("roster.csv")
    assert saved.encoding in note
    assert "save it as UTF-8" in note


@given(st.text(st.characters(codec="utf-8", min_codepoint=1, exclude_characters="\ufeff")))
def test_utf_8_is_never_a_guess(text):
    saved = read_saved_text(text.encode())
    assert (saved.text, saved.encoding, saved.notes("file")) == (text, None, [])


def test_utf_8_does_not_load_the_library_that_guesses():
    script = (
        "import sys; from grader.languages.source_text import convert_source;"
        "convert_source('a.c', 'é'.encode()); sys.exit('chardet' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize(
    ("word", "codec"), [("表", "cp932"), ("年", "cp932"), ("是", "big5"), ("да", "cp1251")]
)
def test_a_string_that_is_too_short_to_guess_from_is_marked_too(word, codec):
    assert guess_in_code(convert_source("a.c", f'char *s = "{word}";\n'.encode(codec))[1])


@pytest.mark.parametrize("code", ['puts("é par\\n");', 'puts("Opção: 5°C");', "puts(“hello”);"])
def test_western_code_raises_no_doubt(code):
    assert guess_in_code(convert_source("a.c", code.encode("cp1252"))[1]) is None


def test_a_comment_after_a_directive_is_a_comment():
    text, changes = convert_source("a.c", "#if 1 // 表\nint x;\n#endif\n".encode("cp932"))
    assert ("\\" in text, guess_in_code(changes)) == (False, None)
