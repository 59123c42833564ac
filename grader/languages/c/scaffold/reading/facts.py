"""What a solution's source suggests about its functions. All of it is a guess, proved later."""

from dataclasses import dataclass, field


@dataclass
class ParameterUse:
    """How a function uses one parameter, counting the helpers that it hands it to."""

    # Of a pointer.
    reads: bool = False
    writes: bool = False
    # What it points to matters before anything is written there.
    reads_first: bool = False
    # The first write is under no condition.
    always_writes: bool = False
    # It is compared with NULL.
    checks_null: bool = False
    frees: bool = False
    # It is stored somewhere that outlives the call.
    kept: bool = False
    # It, or a pointer into it, is the result.
    returned: bool = False
    # It points to several items.
    walks: bool = False
    # It is read up to a terminator.
    scans: bool = False
    # Data, not a loop, chooses the item: `counts[text[i]]++`.
    tallies: bool = False
    # The `width` in `cells[row * width + column]`.
    stride: str | None = None
    # Parameters that limit the loops over it, and those that index it themselves.
    bounds: list[str] = field(default_factory=list)
    indexed_by: list[str] = field(default_factory=list)
    # Parameters that limit the loops over a second index.
    inner_bounds: list[str] = field(default_factory=list)
    # The variables in the indexes at which it is written.
    written_at: set[str] = field(default_factory=set)
    # How many items constant indexes and constant loops reach.
    reach: int = 0

    # Of a number: "loop", "divisor", "dividend", "shift", "bits" or "stepped".
    roles: set[str] = field(default_factory=set)


@dataclass
class Facts:
    """About one function, counting the helpers that it calls."""

    # By the parameter's name in the solution, in order.
    uses: dict[str, ParameterUse]
    calls: set[str] = field(default_factory=set)
    characters: set[str] = field(default_factory=set)
    recursive: bool = False
    globals_used: set[str] = field(default_factory=set)
    globals_written: set[str] = field(default_factory=set)
    # The result is a new heap block.
    returns_new: bool = False
    # Nothing is ever stored in that block.
    returns_blank: bool = False
    # C for the number of items in that block, in terms of the parameters.
    new_count: str | None = None
    # The variables that `return` statements mention.
    returned_names: set[str] = field(default_factory=set)

    @property
    def prints(self) -> bool:
        return bool(self.calls & _PRINTING)

    @property
    def allocates(self) -> bool:
        return not self.calls.isdisjoint(ALLOCATORS)

    @property
    def reads_stdin(self) -> bool:
        return bool(self.calls & _READING)


ALLOCATORS = ("malloc", "calloc", "realloc", "strdup", "strndup", "aligned_alloc")
# `stdout` and `stdin` count as calls wherever they are mentioned.
_PRINTING = {"printf", "puts", "putchar", "vprintf", "write", "stdout", "cout"}
_READING = {"scanf", "getchar", "gets", "stdin", "cin"}
