from grader.authoring import OutsideContract, ProgramOutput


def distance(a, b):
    if a == b:
        raise OutsideContract
    return abs(a - b)


def echo(count, ratio, text, items):
    text += "!"
    return count, ratio, text, text[:2], items, text


def box_new():
    return object(), 1, True, True


def box_free(box):
    return None


def pairs_in(given):
    return [tuple(map(int, line.split())) for line in given.stdin.splitlines()]


def run_program(given):
    lines = [f"{a} to {b}: +{abs(a - b)}\n" for a, b in pairs_in(given)]
    return ProgramOutput(stdout="".join(lines).encode(), exit_status=0, files={})
