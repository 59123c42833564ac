from grader.authoring import Reading


def read(output):
    facts = dict(line.split(": ") for line in output.decode().splitlines() if ": " in line)
    if not facts:
        return Reading(unreadable={"distances": "a line with a colon"})
    return Reading(facts={"distances": facts})


def differing(aspect, expected, actual):
    """The reference prints a plus sign, which nobody else has to."""
    return [label for label in expected if expected[label].lstrip("+") != actual.get(label, "").lstrip("+")]
