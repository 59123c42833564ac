"""Changing a learnt form: by what the solution shows to be chance, or to look beyond it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from random import Random
from typing import Any

from grader.answers.inputs.fields import texts_among
from grader.answers.inputs.forms import FormSpace, Place
from grader.answers.inputs.space import Constant
from grader.assignment.form_spec import FormSpec, Piece
from grader.authoring import ProgramInput

MAX_VALUES_SWAPPED = 6
_TRIES = 16
_RELATIONS = ("at_least", "at_most", "below")
Answers = Callable[[Sequence[ProgramInput]], Sequence[object]]
_Keys = dict[str, Any]


def loosened(form: FormSpec, samples: Sequence[ProgramInput], answers: Answers) -> FormSpec:
    """Numbers that can swap places with no effect share one range, and need be in no order."""
    space, random = FormSpace(form), Random(0)
    inputs = [*samples[:_TRIES], *(space.draw(random) for _ in range(_TRIES))]
    tried = [values for given in inputs if (values := space.read(given))]
    usual = answers([space.written(values, random, fit=False) for values in tried])
    if len(set(map(repr, usual))) < 2:
        return form

    def changes_nothing(a: Place, b: Place, step: int = 1) -> bool:
        """If the values at these places are swapped, or with a step of -1 reversed."""
        swapped = (each | {a: each.get(b, []), b: each.get(a, [])[::step]} for each in tried)
        changed = [space.written(values, random, fit=False) for values in swapped]
        return answers(changed[:3]) == usual[:3] and answers(changed) == usual

    changes: dict[Place, _Keys] = {}
    pieces, counters = space.pieces, _counters(space)
    lone = [at for at, piece in pieces.items() if len(at) == 2 and piece.type in ("int", "real")]
    lone = [at for at in lone if pieces[at].name not in counters][:MAX_VALUES_SWAPPED]
    for a, b in combinations(lone, 2):
        if pieces[a].type == pieces[b].type and changes_nothing(a, b):
            both = [
                {"min": pieces[at].min, "max": pieces[at].max} | changes.get(at, {})
                for at in (a, b)
            ]
            shared = {"min": min(e["min"] for e in both), "max": max(e["max"] for e in both)}
            changes[a] = changes[b] = shared | dict.fromkeys(_RELATIONS)
    for at, piece in pieces.items():
        if piece.sorted and len(at) == 2 and changes_nothing((*at, 0), (*at, 0), -1):
            changes[at] = {"sorted": None}
    return _with(form, changes)


def widened(form: FormSpec, constants: Sequence[Constant]) -> FormSpec:
    """With either sign, no order, and room for every constant. Counts may only fall."""
    space, changes = FormSpace(form), dict[Place, _Keys]()
    counters, texts = _counters(space), texts_among([c for c in constants if isinstance(c, str)])
    largest = max([0, *(c for c in constants if isinstance(c, int) and c <= 100_000)])
    for at, piece in space.pieces.items():
        if piece.name and piece.name in counters:
            changes[at] = {"min": 0}
        elif piece.type in ("int", "real"):
            reach = max(abs(piece.min), abs(piece.max), largest) * 2
            changes[at] = {"min": -reach, "max": reach} | dict.fromkeys(_RELATIONS)
        elif piece.one_of:
            changes[at] = {"one_of": [*piece.one_of, *texts]}
        elif piece.type == "string":
            changes[at] = {"alphabet": piece.alphabet + "".join(t for t in texts if len(t) == 1)}
        else:
            changes[at] = {"sorted": None, "distinct": None}
    return _with(form, changes)


def keys_of(form: FormSpec) -> _Keys:
    """As the YAML writes it."""
    return _changed(form, {})


def _counters(space: FormSpace) -> set[str | None]:
    pieces = space.pieces.values()
    return {p.count_source[0] if p.count_source else p.length_from for p in pieces} - {None}


def _with(form: FormSpec, changes: dict[Place, _Keys]) -> FormSpec:
    return FormSpec.model_validate(_changed(form, changes))


def _changed(form: FormSpec, changes: dict[Place, _Keys]) -> _Keys:
    def walk(pieces: Sequence[Piece], above: Place) -> Iterator[Any]:
        for number, piece in enumerate(pieces):
            keys = piece.model_dump(exclude_unset=True) | changes.get((*above, number), {})
            if piece.of:
                keys["of"] = list(walk(piece.of, (*above, number)))
            keys = dict(sorted(keys.items(), key=lambda item: item[0] not in ("name", "repeat")))
            yield piece.text or {key: value for key, value in keys.items() if value is not None}

    args, stdin, *files = (list(walk(pieces, (n,))) for n, pieces in enumerate(form.channels))
    found = {"args": args, "stdin": stdin, "files": dict(zip(form.files, files, strict=True))}
    return {key: value for key, value in found.items() if value}
