"""What the page may ask of the server. Numbers come as they were typed."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from grader.gradebook.marks_log import Field as LogField

MAX_TEXT_CHARACTERS = 10_000
MAX_WORD_CHARACTERS = 100
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_TEXT_CHARACTERS)]
Word = Annotated[str, StringConstraints(strip_whitespace=True, max_length=MAX_WORD_CHARACTERS)]


class Viewer(BaseModel):
    """Who asks, about which student."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    marker: Annotated[Word, Field(min_length=1)]
    tab: Word = ""
    # A handle.
    student: Word = ""
    hide_names: bool = False


class Navigation(Viewer):
    to: Literal["here", "next", "previous", "unmarked", "queue"] = "here"


class Action(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    type: Literal[
        "apply", "unapply", "done", "manual", "comment", "line", "accept", "override", "adjust",
        "ruling", "days_late", "upload", "dismiss", "keep", "clear", "remove", "resolve", "item",
        "undo",
    ]  # fmt: skip
    # Which item, comment, adjustment, case, upload, notice or change it is about.
    name: Text = ""
    field: LogField = "manual"
    text: Text = ""
    points: Word = ""
    flag: bool = False
    section: Word = ""
    # A position in the student's files.
    file: int = Field(0, ge=0)
    line: int = 0
    item: Text = ""
    # In a conflict, the position of the value to keep. None keeps the items of all.
    choice: int | None = None


class ChangeRequest(Viewer):
    # Chosen by the page, so that a request that is sent twice is saved once.
    id: str = Field(pattern=r"^[0-9a-f]{16}$")
    action: Action
    # What the page showed: the submission's digest, and the current changes of each key.
    basis: Word = ""
    seen: dict[str, list[str]] = {}
    # The key of a group, to act on all its members.
    group: Word = ""
    # The digest of the preview that the marker has agreed to.
    confirmed: Word = ""
