import reference

from grader.authoring import ProgramInput, ProgramOutput


def signed(a, b):
    return a - b


def signed_program(given):
    lines = [f"{a} to {b}: {a - b}\n" for a, b in reference.pairs_in(given)]
    return ProgramOutput("".join(lines).encode())


def is_large(a, b):
    return max(a, b) >= 60


def swapped(a, b):
    yield b, a


def simpler(given):
    lines = given.stdin.splitlines(keepends=True)
    if len(lines) > 1:
        for line in lines:
            yield ProgramInput(stdin=line)
