"""Linked lists and search trees whose nodes the header shows. They travel as plain lists."""

from dataclasses import dataclass

from grader.languages.c.scaffold.calling import names
from grader.languages.c.scaffold.calling.marshal import Marshal, indented, is_plain, is_text, loop
from grader.languages.c.scaffold.calling.names import says
from grader.languages.c.scaffold.reading.c_types import (
    CType,
    StructType,
    declare,
    short_name,
    target_of,
)
from grader.languages.plans import Declared


@dataclass(frozen=True)
class Linked:
    node: StructType
    payload: dict[str, CType]
    # One member for a list, two for a tree.
    onward: tuple[str, ...]
    back: str | None

    def declared(self, marshal: Marshal) -> Declared:
        fields = {name: marshal.declared(ctype) for name, ctype in self.payload.items()}
        item = (
            {"type": "struct", "fields": fields} if len(fields) > 1 else next(iter(fields.values()))
        )
        order = {"distinct": True} if self.is_tree else {}
        return {"type": "list", "max_length": 8, **order, "of": item}

    @property
    def is_tree(self) -> bool:
        return len(self.onward) == 2

    def read(self, marshal: Marshal) -> str:
        node, first = declare(self.node), self.onward[0]
        fill = [f"{node} *added = ({node} *){marshal.use('calloc')}(1, sizeof *added);"]
        for name, ctype in self.payload.items():
            fill += marshal.read_into(ctype, f"added->{name}", owned=True)
        step = f"&(*place)->{first}"
        if self.is_tree:
            [key] = self.payload
            step = f"added->{key} < (*place)->{key} ? {step} : &(*place)->{self.onward[1]}"
        track = [f"added->{self.back} = *place;"] if self.back else []
        fill += [f"{node} **place = &first;", "while (*place != NULL) {"]
        fill += [*indented([*track, f"place = {step};"]), "}", "*place = added;"]
        body = [f"{node} *first = NULL;", "size_t count = grader_uint();"]
        body += [*loop("count", fill, "made"), "return first;"]
        return marshal.helper(f"static {node} *", self._name("read"), "void", body) + "()"

    def put(self, marshal: Marshal, place: str) -> list[str]:
        """A tree is replied in order, which does not depend on how it is balanced."""
        parameter = f"const {declare(self.node)} *at"
        # The budget ends the walk of a structure that was linked into a circle.
        walk, step = self._name("walk"), "if (at == NULL || *budget == 0) return;"
        marshal.use("wire_clamp")
        puts = [
            line
            for name, ctype in self.payload.items()
            for line in marshal.put(ctype, f"at->{name}")
        ]
        visit = ["if (reply) {", *indented(puts), "}"]
        onward = [f"{walk}(at->{link}, budget, reply);" for link in self.onward]
        body = [step, "--*budget;", *onward[:-1], *visit, onward[-1]]
        marshal.helper("static void ", walk, f"{parameter}, size_t *budget, int reply", body)
        body = ["size_t budget = WIRE_ROOM;", f"{walk}(at, &budget, 0);"]
        body += ["budget = wire_clamp(WIRE_ROOM - budget, WIRE_ROOM);", "grader_put_uint(budget);"]
        body += [f"{walk}(at, &budget, 1);"]
        return [f"{marshal.helper('static void ', self._name('put'), parameter, body)}({place});"]

    def release(self, marshal: Marshal, place: str) -> list[str]:
        node, name = declare(self.node), self._name("release")
        body = ["if (!grader_is_block(at, sizeof *at)) return;", f"{node} links = *at;"]
        for member, ctype in self.payload.items():
            body += marshal.release(ctype, f"at->{member}")
        body += [f"{marshal.use('free')}((void *)at);"]
        body += [f"{name}(links.{link});" for link in self.onward]
        return [f"{marshal.helper('static void ', name, f'const {node} *at', body)}({place});"]

    def _name(self, verb: str) -> str:
        return f"wire_{verb}_{short_name(self.node)}"


def linked_shape(struct: StructType) -> Linked | None:
    members = struct.members or {}
    links = [name for name, ctype in members.items() if target_of(ctype) is struct]
    payload = {name: ctype for name, ctype in members.items() if name not in links}
    back = next((name for name in links if says(name, names.BACK_LINK)), None)
    onward = tuple(name for name in links if name != back)
    points_elsewhere = any(target_of(ctype) and not is_text(ctype) for ctype in payload.values())
    if points_elsewhere or not is_plain(StructType("payload", payload)):
        return None
    is_keyed = len(payload) == 1 and not any(map(is_text, payload.values()))
    if len(onward) == 1 or (len(onward) == 2 and is_keyed):
        return Linked(struct, payload, onward, back)
    return None
