"""The outcomes that a batch folder holds from before the assignment was edited."""

import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from grader.basics.storage import write_atomically
from grader.batch.store import OutcomeStore, pack, unpack
from grader.engine.revision import Edition, Revision

_EDITIONS = TypeAdapter(Edition)


@dataclass(frozen=True)
class EarlierRun:
    revision: Revision
    # Packed, by submission digest.
    outcomes: Mapping[str, bytes]

    def carry_over(self, store: OutcomeStore) -> None:
        """Stores each outcome that stands without any run, as after a change of names or words."""
        for key, packed in () if self.revision.needs_a_run else self.outcomes.items():
            if outcome := self.revision.carried_over(unpack(packed)):
                store.write(key, pack(outcome))


def record_edition(outcomes: Path, fingerprint: str, edition: Edition) -> None:
    write_atomically(outcomes.with_name("editions") / fingerprint, _EDITIONS.dump_json(edition))


def earlier_run(outcomes: Path, edition: Edition, keys: Iterable[str]) -> EarlierRun | None:
    """The latest run of a comparable edition that has an outcome for any of these submissions."""
    keys = list(keys)
    editions = sorted(
        outcomes.with_name("editions").glob("*"), key=lambda path: -path.stat().st_mtime
    )
    for path in editions if keys else ():
        # An edition that cannot be read only costs a full run.
        with suppress(OSError, ValidationError):
            revision = Revision(_EDITIONS.validate_json(path.read_bytes()), edition)
            store = OutcomeStore(outcomes, path.name)
            if revision.is_comparable and (held := list(filter(store.holds, keys))):
                return EarlierRun(revision, {key: store.read(key) for key in held})
    return None


def forget_older_runs(outcomes: Path, fingerprint: str) -> None:
    """Keep this run's outcomes and those of the one before, to which an undone edit returns."""
    others = [path for path in outcomes.glob("*") if path.name != fingerprint]
    for path in sorted(others, key=lambda path: path.stat().st_mtime)[:-1]:
        outcomes.with_name("editions").joinpath(path.name).unlink(missing_ok=True)
        shutil.rmtree(path, ignore_errors=True)
