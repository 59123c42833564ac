"""The bounded memory of results."""

from grader.basics import recent
from grader.basics.recent import MAX_KEY_LENGTH, Recent


def test_the_least_recently_used_result_is_worked_out_again(monkeypatch):
    monkeypatch.setattr(recent, "MAX_ENTRIES", 2)
    memory, worked, long = Recent(), [], "x" * (MAX_KEY_LENGTH + 1)
    for key in ("a", "b", "a", "c", "a", "b", long, long):
        assert memory.get(key, lambda key=key: worked.append(key) or key.upper()) == key.upper()
    assert worked == ["a", "b", "c", "b", long, long]
