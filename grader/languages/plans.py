"""What a language reads out of an instructor's solution, for `grader new` to build on."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from grader.assignment.form_spec import FormSpec

# A type as assignment.yaml writes it.
Declared = dict[str, Any]


@dataclass
class DraftCase:
    """A case before it has its points."""

    name: str
    # Its share of the part's points, against the weights of the other cases.
    weight: int
    # Its other keys, as the YAML holds them.
    keys: dict[str, Any]
    visible: bool = True
    # The functions that its calls name in their text.
    uses: frozenset[str] = frozenset()

    @property
    def is_memory(self) -> bool:
        return "memory" in self.keys


@dataclass
class FunctionPlan:
    """How one function is called. A range that is left out is measured on the solution."""

    inputs: dict[str, Declared]
    outputs: dict[str, Declared]
    # The entries of `types` that these name, and further keys of the entry of `functions`.
    types: dict[str, Declared] = field(default_factory=dict)
    keys: dict[str, Any] = field(default_factory=dict)
    # For a function that works on an object: its cases. Nothing is then generated for it.
    scripts: list[DraftCase] = field(default_factory=list)
    # Calls that are known to be valid, such as doctests, as the YAML writes them under `calls`.
    samples: list[dict[str, Any]] = field(default_factory=list)
    # The exceptions that it raises on purpose, which are answers.
    throws: list[str] = field(default_factory=list)
    # Whether its documentation sets conditions on the inputs. They are then not widened.
    has_conditions: bool = False
    # The longest list or string that students can be expected to handle.
    longest: int = 60


@dataclass
class SolutionPlan:
    """A solution, and all about its assignment that depends on the language."""

    # The files of the solution and of the starter, by the names under which students hand in.
    solution: dict[str, str]
    stubs: dict[str, str]
    # For the functions that are kept: the top-level keys of the YAML, such as `build` and
    # `reference`, and the files of the folder. The second argument says why others are not.
    keys: Callable[[Collection[str]], dict[str, Any]]
    files: Callable[[Collection[str], Mapping[str, str]], dict[str, str]]
    # None for a whole program.
    functions: dict[str, FunctionPlan] | None = None
    # Why each of these functions cannot be called, and the file in which to mend that.
    unworked: dict[str, str] = field(default_factory=dict)
    driver: str | None = None
    # A program's input as its source suggests it, and the files that it writes.
    form: FormSpec | None = None
    output_files: tuple[str, ...] = ()
    # The solution with its reals in another precision. No case rests on where the two differ.
    rounding_variant: dict[str, str] | None = None
    has_memory_cases: bool = True
    # Whether the files of `--samples` were read as calls of the functions.
    takes_sample_calls: bool = False
    remarks: list[str] = field(default_factory=list)
