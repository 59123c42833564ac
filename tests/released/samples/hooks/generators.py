from grader.authoring import Alike, ProgramInput


def pairs(random, count="5"):
    yield 5, 5
    for _ in range(int(count)):
        yield tuple(random.sample(range(100), 2))


def neighbours(random):
    yield Alike(rows=bytes(value for low in range(99) for value in (low, low + 1)))


def runs(random):
    yield ProgramInput(args=(), stdin="9 4\n2 8\n70 95\n", files={})
