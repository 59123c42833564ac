"""Drafting the cases of a whole program: its samples, and what lies between them."""

import re
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any

from grader.answers.inputs.forms import FormSpace, size_of
from grader.answers.inputs.learning import learn_form
from grader.answers.stated import stated_input
from grader.answers.wording import learn_wording
from grader.author_tools.proof.probe import PROGRAM, Probe
from grader.author_tools.proof.wording import form_in_words
from grader.author_tools.scaffold.draft import GENERATORS, DraftAssignment, DraftPart
from grader.author_tools.scaffold.loosening import keys_of
from grader.author_tools.scaffold.run_search import EXAMPLES, Run, RunSearch
from grader.author_tools.scaffold.settling import DraftRunner
from grader.authoring import ProgramInput, ProgramOutput
from grader.basics.text import count_of
from grader.engine.grader import Grader
from grader.errors import UsageError
from grader.languages.plans import DraftCase
from grader.languages.programs import encoded, text_of
from grader.render.jinja import template

POINTS = 100
GENERATED_RUNS = 50
MAX_TYPED_CHARACTERS = 300
MAX_PINNED_BYTES = 60


def draft_program(
    draft: DraftAssignment, runner: DraftRunner, samples: Mapping[str, bytes]
) -> None:
    plan = draft.plan
    draft.data = {f"samples/{name}": content for name, content in samples.items()}
    runs = [_run_of_file(draft, path) for path in draft.data] or [{}]
    files = {"output_files": plan.output_files} if plan.output_files else {}
    part = draft.parts[PROGRAM] = DraftPart(
        PROGRAM, POINTS, [DraftCase("all", 1, files | {"runs": runs})]
    )
    with runner.grader() as grader:
        known = _answered_samples(draft, grader) if samples else []
        if samples or plan.form:
            part.cases = _cases(draft, grader, known)
        else:
            part.cases = [DraftCase("output", 8, {"runs": [{}]})]
    for case in part.cases:
        case.keys = {"compare": "results"} | files | case.keys
    answers = runner.keep_answered(part.cases)
    scored = [each for case in part.cases if case.weight for each in answers[case.name]]
    outputs = [each.outputs for each in scored]
    if len({output.exit_status for output in outputs}) == 1:
        draft.policies["ending"] = "ignore"
    first = part.cases[0]
    guessed = {"guessed": True} if first.keys.get("guessed") else {}
    wording = {"compare": "wording", "runs_of": first.name, **guessed}
    has_words = any(re.search("[A-Za-z]{2}", text_of(each.inputs)) for each in scored)
    learnt = learn_wording([output.stdout for output in outputs], inputs_have_words=has_words)
    if learnt.drawing or learnt.free_text or len({output.stdout for output in outputs}) == 1:
        # Such output is all result, and has no labels to forgive.
        for case in part.cases:
            case.keys |= {"compare": "exact", "ignore": ["trailing_blanks"]}
    part.cases.insert(1, DraftCase("wording", 1, wording))
    plan.remarks.append(
        'The case "wording" wants your output to the byte, final line break included. To forgive '
        "blanks at the ends of lines, add `ignore: [trailing_blanks]` to it."
    )
    part.cases += [DraftCase("memory", 2, {"memory": True})] * plan.has_memory_cases
    if samples or plan.form:
        draft.data[GENERATORS] = _generators([each.inputs for each in answers[first.name]])


def _generators(examples: Sequence[ProgramInput]) -> bytes:
    """A hook to start from. It may ship in a kit, so it holds only inputs that students see."""
    shortest = sorted(examples, key=size_of)[:EXAMPLES]
    keys = ({"args": e.args, "stdin": e.stdin, "files": dict(e.files)} for e in shortest)
    spelt = [", ".join(f"{key}={of!r}" for key, of in each.items() if of) for each in keys]
    return template("scaffold/generators.py.j2").render(examples=spelt).encode()


def _run_of_file(draft: DraftAssignment, path: str) -> dict[str, Any]:
    """A sample goes where the program reads: to standard input, its one file, or its arguments."""
    form = draft.plan.form
    if form is None or form.stdin:
        args = FormSpace(form).draw(Random(0)).args if form else ()
        return {"stdin_file": path} | ({"args": args} if args else {})
    if form.files:
        args = FormSpace(form).draw(Random(0)).args
        return {"args": args, "data_files": {next(iter(form.files)): path}}
    return {"args": draft.data[path].decode("utf-8-sig", "replace").split()}


def _answered_samples(draft: DraftAssignment, grader: Grader) -> list[Run]:
    found, refused = {}, []
    for path, run in zip(draft.data, grader.assignment.spec.cases[0].runs, strict=True):
        given = stated_input(grader.assignment, run)
        answer = grader.reference.answer_run(given)
        if isinstance(answer, ProgramOutput):
            found[repr(given)] = (given, answer)
        else:
            refused.append(f"{path.removeprefix('samples/')}: {answer.reason}")
    if not found:
        raise UsageError(f"No sample gets an answer, so nothing was written. {refused[0]}.")
    draft.plan.remarks += [f"Left out the sample {reason}." for reason in refused]
    draft.data = {}
    return list(found.values())


def _cases(draft: DraftAssignment, grader: Grader, samples: Sequence[Run]) -> list[DraftCase]:
    probe, inputs = Probe(grader), [given for given, _ in samples]
    keywords = [each for each in probe.constants if isinstance(each, str)]
    form = learn_form(inputs, draft.plan.form, keywords) if samples else draft.plan.form
    found = RunSearch(probe, draft.plan, form, samples)

    def case(name: str, weight: int, runs: Sequence[Run], visible: bool = True) -> DraftCase:
        typed = [_typed(draft, name, *run) for run in runs]
        return DraftCase(name, weight, {"guessed": True, "runs": typed}, visible)

    cases = [case("samples", 6, samples)] if samples else [case("examples", 4, found.examples())]
    if samples:
        del cases[0].keys["guessed"]
    cases += [case("edge cases", 4, found.edges())]
    if found.is_uneven:
        cases += [case("generated", 6, found.drawn(GENERATED_RUNS), visible=False)]
        within = f" They were drawn as: {form_in_words(found.form)}." if found.form else ""
        draft.plan.remarks.append(
            "The generated runs are typed out, as some inputs of their form have no sound answer: "
            f"it is not a number, an error, or a matter of rounding.{within}"
        )
    else:
        how = {"form": keys_of(found.form)} if found.form else {"like_runs": True}
        keys: dict[str, Any] = {"guessed": True} | ({} if found.form else {"runs_of": "samples"})
        keys["generate"] = {"count": GENERATED_RUNS, **how}
        cases.append(DraftCase("generated", 6, keys, visible=False))
    promised, doubtful = found.beyond()
    cases += [case("further branches", 2, promised, visible=False)]
    if doubtful:
        cases.append(case("outside the ranges", 0, doubtful, visible=False))
        cases[-1].keys["required"] = False
        draft.unscored[cases[-1].name] = (
            f"your solution has code for {count_of(len(doubtful), 'kind')} of input outside the "
            "ranges. If your handout promises what it does there, give this case points"
        )
    if kept := [each for each in cases if each.keys.get("runs") or "generate" in each.keys]:
        return kept
    raise UsageError(
        "The solution has no sound answer to any input that was tried, so nothing was written. "
        "Give some valid inputs with --samples."
    )


def _typed(
    draft: DraftAssignment, case: str, given: ProgramInput, output: ProgramOutput
) -> dict[str, Any]:
    """What is long, or is not text, goes into a file of its own."""

    def path_of(text: str) -> str | None:
        if len(text) <= MAX_TYPED_CHARACTERS and "".join(text.split()).isprintable():
            return None
        path = f"inputs/{case.replace(' ', '-')}-{len(draft.data) + 1}.in"
        draft.data[path] = encoded(text)
        return path

    run: dict[str, Any] = {"args": list(given.args), "stdin_file": path_of(given.stdin)}
    run["stdin"] = None if run["stdin_file"] else given.stdin
    run["data_files"] = {
        name: path for name, text in given.files.items() if (path := path_of(text))
    }
    run["files"] = {n: text for n, text in given.files.items() if n not in run["data_files"]}
    if len(output.stdout) <= MAX_PINNED_BYTES and output.stdout.isascii():
        run["expect"] = output.stdout.decode()
    return {key: value for key, value in run.items() if value}
