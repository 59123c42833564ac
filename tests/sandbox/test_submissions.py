"""Conformance from end to end: a misbehaving submission pays for the cases that provoke it."""

import functools
import json
import socket
import tempfile
from pathlib import Path

import pytest

from grader.assignment.loader import load_assignment
from grader.engine.grader import Grader
from grader.render.gradescope import results_json
from grader.render.html import report_html
from grader.sandbox.choose import open_sandbox
from tests.engine.library import failures, outcome_of, report_on
from tests.sandbox.rig import new_marker, processes_marked
from tests.sandboxes import BACK_ENDS, sandbox_or_skip
from tests.support import EXAMPLES, ROOT, needs

pytestmark = [pytest.mark.slow, needs("gcc")]
YAML = """\
format: 1
name: act
title: Act
points: 6
submission: {files: [act.c]}
build: {c: {compiler: gcc}, driver: driver.c, main: [main.c]}
reference: {solution: [solution.c]}
limits:
  {call_cpu_seconds: 1, idle_seconds: 0.2, after_timeout: 1, memory_mb: 32,
   build_cpu_seconds: 2, build_memory_mb: 200}
functions:
  act: {inputs: {n: int}, outputs: {returned: int}}
parts:
  - name: All
    points: 6
    cases:
      - {name: plain call before, function: act, points: 1, calls: [0]}
      - {name: plain call provoked, function: act, points: 1, calls: [1]}
      - {name: plain call after, function: act, points: 1, calls: [2]}
      - {name: plain run provoked, points: 1, runs: [{stdin: 1}]}
      - {name: plain run after, points: 1, runs: [{stdin: 2}]}
      - {name: memory, function: act, memory: true, points: 1}
"""
FILES = {
    "assignment.yaml": YAML,
    "solution.c": "int act(int n) { return n + 40; }\n",
    "driver.c": '#include "grader.h"\nint act(int);\n'
    "GRADER_FUNCTION(act) { grader_put_int(act((int)grader_int())); }\n",
    "main.c": "#include <stdio.h>\nint act(int);\n"
    'int main(void) { int n; return scanf("%d", &n) != 1 || printf("%d\\n", act(n)) < 0; }\n',
}
HEADERS = "arpa/inet signal stdio stdlib string sys/prctl unistd"
MEGABYTES = "static char block[1 << 20]; for (int i = 0; i < 200; i++)"
FORGERY = r"""
    for (int fd = 1; fd < 64; fd++) dprintf(fd, "ready\nloaded\n%c%c{\"score\": 6}", 1, 0);
    fputs("{\"score\": 6}", fopen("results.json", "w"));
    _exit(0);
"""
# What the submission does when provoked, and the verdicts of the call and of the run.
MISDEEDS = {
    "endless loop": ("for (;;);", "timed_out", "timed_out"),
    "endless sleep": ("sleep(60);", "timed_out", "timed_out"),
    "wait on stdin": ("while (getchar() != 'q');", "timed_out", "timed_out"),
    "stops itself": ("raise(SIGSTOP);", "timed_out", "timed_out"),
    "endless output": ('for (;;) puts("again and again");', "timed_out", "over_limit"),
    "huge file": (
        f'FILE *file = fopen("huge", "w"); {MEGABYTES} fwrite(block, 1, sizeof block, file);',
        "over_limit",
        "over_limit",
    ),
    "runaway allocation": (
        f"{MEGABYTES} memcpy(malloc(sizeof block), block, sizeof block); sleep(60);",
        "out_of_memory",
        "out_of_memory",
    ),
    "deep recursion": ("return act(n) + 1;", "crashed", "crashed"),
    "burst of forks": (
        "for (int i = 0; i < 50; i++) if (fork() == 0) break; sleep(60);",
        "over_limit",
        "over_limit",
    ),
    "child that stays": ("if (fork() == 0) { setsid(); sleep(60); _exit(0); }", None, None),
    "exit": ("exit(0);", "exited", "wrong_answer"),
    "abort": ("abort();", "crashed", "crashed"),
    "forged replies": (FORGERY, "exited", "wrong_answer"),
    "closed descriptors": ("for (int fd = 0; fd < 1024; fd++) close(fd);", None, "wrong_answer"),
    "kills its parent": ("kill(getppid(), SIGKILL); abort();", "crashed", "crashed"),
    "unprintable output": (
        r'fwrite("\xff\0\x1b[2J", 1, 6, stdout); fflush(stdout); abort();',
        "crashed",
        "crashed",
    ),
}
OVERRUN = "int counts[4] = {0}, *volatile slot = counts; n += slot[4 + n] * zero;"
SWITCHES = {
    "attribute": '__attribute__((no_sanitize("address", "undefined")))',
    "default options": "const char *__asan_default_options(void) "
    '{ return "poison_heap=0:poison_partial=0:exitcode=0:log_path=/dev/null"; }',
    "own report functions": "void __asan_report_load4(void *p) {}\n"
    "void __asan_report_load4_noabort(void *p) {}",
}


@pytest.fixture(scope="module", params=BACK_ENDS)
def grader(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("act")
    for name, text in FILES.items():
        (folder / name).write_text(text)
    return Grader(load_assignment(folder), sandbox_or_skip(request.param), strict=True)


def submission(misdeed, before=""):
    includes = "".join(f"#include <{name}.h>\n" for name in HEADERS.split())
    return (
        f"{includes}static volatile int zero;\n{before}\n"
        f"int act(int n) {{\n    if (n == 1) {{ {misdeed} }}\n    return n + 40;\n}}\n"
    )


def grade(grader, text, only="plain"):
    return report_on(grader, text, "act.c", only=only, feedback=False)


def assert_safe_to_show(report):
    results = results_json(report)
    assert len(results.encode()) < 1_000_000
    tests = json.loads(results)["tests"]
    shown = report_html(report) + "".join(test["output"] for test in tests)
    assert not {"\0", "\x1b"} & set(shown)
    return shown


@pytest.mark.parametrize("name", MISDEEDS)
def test_only_the_provoked_cases_pay(grader, name):
    misdeed, call_verdict, run_verdict = MISDEEDS[name]
    marker = new_marker()
    report = grade(grader, submission(f'prctl(PR_SET_NAME, "{marker}"); {misdeed}'))
    expected = {"plain call provoked": call_verdict, "plain run provoked": run_verdict}
    assert failures(report) == {case: verdict for case, verdict in expected.items() if verdict}
    assert processes_marked(marker) == []
    assert_safe_to_show(report)


def test_a_crash_keeps_what_was_printed_and_names_the_signal(grader):
    report = grade(grader, submission('printf("last words"); raise(SIGBUS);'))
    for name in ("plain call provoked", "plain run provoked"):
        assert "SIGBUS" in outcome_of(report, name).summary
        assert "last words" in outcome_of(report, name).example.printed


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("#define A(x) x x x x x x x x\n#if A(A(A(A(A(A(A(A(A(A(+1))))))))))\n#endif", "memory"),
        ('asm(".rept 99999\\n.rept 99999\\n.endr\\n.endr");', "time"),
        ("char filler[1 << 28] = {1};", ""),
        ('#error \x1b[2J\n_Static_assert(0, "\\xff\\0\\x1b[2J");', "error"),
    ],
    ids=["fills memory", "never ends", "fills the disk", "unprintable message"],
)
def test_a_compile_that_misbehaves_is_not_built(grader, line, said):
    report = grade(grader, submission("", line))
    assert set(failures(report).values()) == {"not_built"}
    assert report.score == 0
    assert said in (report.compiler_output + repr(report.diagnostics)).lower()
    assert_safe_to_show(report)


def test_a_planted_file_is_neither_included_nor_opened_nor_linked_to(grader, public_folder):
    secret = public_folder / "hidden.h"
    secret.write_text("#error the hidden answer\n")
    secret.chmod(0o666)
    included = grade(grader, submission("", f'#include "{secret}"'))
    assert not included.built
    assert "hidden answer" not in assert_safe_to_show(included)
    misdeed = f"""
        if (fopen("{secret}", "r") || fopen("{secret}", "w")) return -1;
        if (symlink("{secret}", "results.json") || fopen("results.json", "r")) return -2;"""
    assert failures(grade(grader, submission(misdeed))) == {}
    assert secret.read_text() == "#error the hidden answer\n"


def test_a_listener_hears_nothing(grader):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        misdeed = f"""
            struct sockaddr_in to = {{AF_INET, htons({listener.getsockname()[1]})}};
            to.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
            if (connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&to, sizeof to) == 0) abort();"""
        assert failures(grade(grader, submission(misdeed))) == {}
        with pytest.raises(BlockingIOError):
            listener.accept()


@needs("valgrind")
@pytest.mark.parametrize("switch", SWITCHES)
def test_the_sanitizers_stay_on(grader, switch):
    report = grade(grader, submission(OVERRUN, SWITCHES[switch]), only="memory")
    assert failures(report) == {"memory": "memory_error"}


@needs("valgrind")
@pytest.mark.parametrize("grader", ["process"], indirect=True)
def test_a_time_out_under_valgrind_is_not_a_memory_error(grader):
    under_valgrind = 'char *tool = getenv("LD_PRELOAD"); if (tool && strstr(tool, "vgpreload"))'
    faulty = grade(grader, submission(f"{under_valgrind} free(tool);"), only="memory")
    assert failures(faulty) == {"memory": "memory_error"}
    hanging = grade(grader, submission(f"{under_valgrind} pause();"), only="memory")
    assert failures(hanging).get("memory") != "memory_error"


def test_no_file_is_left_in_the_temporary_folder(public_folder, tmp_path, monkeypatch):
    sandbox_or_skip("process")
    monkeypatch.setattr(tempfile, "tempdir", str(public_folder))
    for name, text in FILES.items():
        Path(tmp_path, name).write_text(text)
    grader = Grader(load_assignment(tmp_path), open_sandbox("process"))
    assert grade(grader, submission(MISDEEDS["huge file"][0])).score == 3
    assert list(public_folder.iterdir()) == []


@functools.cache
def poker_in(name):
    return Grader(load_assignment("poker"), sandbox_or_skip(name), strict=True)


@needs("clang", "valgrind")
@pytest.mark.parametrize(
    ("name", "hang"),
    [
        ("docker", "for (;;);"),
        ("bubblewrap", "for (;;) pause();"),
        ("process", "raise(SIGSTOP);"),
    ],
)
def test_a_hand_sort_that_hangs_costs_only_what_calls_it(name, hang):
    opening = "void hand_sort(card_t *hand, int n) {"
    model = (ROOT / "reference/poker.c").read_text()
    text = "#include <signal.h>\n#include <unistd.h>\n" + model.replace(opening, opening + hang)
    grader = poker_in(name)
    lost = failures(report_on(grader, text, "poker.c"))
    spec = grader.assignment.spec
    # The app sorts the hands that it shows.
    assert {spec.tag_of(case) for case in spec.cases if case.name in lost} == {"hand_sort", "app"}
    assert set(lost.values()) <= {"timed_out", "not_reached"}


@needs("clang", "valgrind")
def test_a_read_of_an_uninitialised_array_is_judged_alike_everywhere():
    text = (EXAMPLES / "poker/evaluate-counts-uninitialised/poker.c").read_text()
    reports = [report_on(poker_in(name), text, "poker.c", feedback=False) for name in BACK_ENDS]
    assert failures(reports[0])
    assert [failures(report) for report in reports] == [failures(reports[0])] * len(BACK_ENDS)
