"""The inputs of a program that a `generate.form` describes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from random import Random

from grader.answers.inputs import fields
from grader.answers.inputs.fields import Field
from grader.answers.inputs.space import Constant
from grader.assignment.form_spec import FormSpec, Piece
from grader.authoring import ProgramInput

# Where a piece is: its channel's number, then its position at each depth.
Place = tuple[int, ...]
# The values of each piece in the order of the text. Those of a free repeat are its counts.
Values = dict[Place, list[Field]]
MAX_ITEMS_TRIED = 12
_TRIES_FOR_DISTINCT = 50
_ECHOED_SHARE = 0.4


def pieces_of(form: FormSpec) -> dict[Place, Piece]:
    """Every piece but plain text, in the order of the input."""

    def walk(pieces: Sequence[Piece], above: Place) -> Iterator[tuple[Place, Piece]]:
        for number, piece in enumerate(pieces):
            if piece.kind != "text":
                yield (*above, number), piece
                yield from walk(piece.of, (*above, number))

    return {k: v for n, pieces in enumerate(form.channels) for k, v in walk(pieces, (n,))}


def size_of(given: ProgramInput) -> tuple[int, str]:
    """An order in which simpler inputs come first."""
    text = "\n".join([*given.args, given.stdin, *given.files.values()])
    return len(text), text


class FormSpace:
    """An `InputSpace`. An input is changed through its values, so counts stay true."""

    def __init__(self, form: FormSpec) -> None:
        self.form = form
        self.pieces = pieces_of(form)

    def draw(self, random: Random) -> ProgramInput:
        return self.written({}, random)

    def vary(
        self, given: ProgramInput, random: Random, constants: Sequence[Constant] = ()
    ) -> ProgramInput:
        values = self.read(given) or {}
        places = [place for place, held in values.items() if held]
        peers = [value for place in places for value in values[place]]
        for place in random.choices(places, k=random.choice((1, 1, 2, 3))) if places else ():
            piece, held = self.pieces[place], values[place]
            at, way = random.randrange(len(held)), random.random()
            if piece.kind == "repeat":
                held[at] += random.choice((1, -1))
            elif way < 0.2:
                held[at] = fields.drawn(piece, {}, random, random.choice(fields.STYLES))
            elif way < 0.3 and len(held) > 2:
                held[:] = random.choice((sorted(held), held[::-1], [held[at]] * len(held)))
            else:
                held[at] = fields.varied(piece, held[at], peers, constants, random)
        return self.written(values, random)

    def simpler(self, given: ProgramInput) -> Iterator[ProgramInput]:
        seen = set()
        for values in self._reductions(self.read(given) or {}):
            found = self.written(values, Random(0))
            if size_of(found) < size_of(given) and size_of(found) not in seen:
                seen.add(size_of(found))
                yield found

    def allows(self, given: ProgramInput) -> bool:
        values = self.read(given)
        return values is not None and self.read(self.written(values, Random(0))) == values

    def written(self, values: Values, random: Random, *, fit: bool = True) -> ProgramInput:
        """The input with these values, brought into range. What is missing is drawn."""
        for attempt in range(_TRIES_FOR_DISTINCT):
            writer = _Writer({} if attempt else values, random, fit)
            args, stdin, *files = (writer.text(p, (n,)) for n, p in enumerate(self.form.channels))
            if not writer.is_stuck:
                break
        named = dict(zip(self.form.files, files, strict=True))
        return ProgramInput(
            tuple(args.removesuffix("\n").split("\n")) if args else (), stdin, named
        )

    def read(self, given: ProgramInput) -> Values | None:
        """None for an input of another form. Ranges are not checked, and any blanks will do."""
        if given.files.keys() != self.form.files.keys():
            return None
        texts = ["\n".join(given.args), given.stdin, *map(given.files.__getitem__, self.form.files)]
        reader = _Reader()
        whole = (
            reader.whole(pieces, (number,), text)
            for number, (pieces, text) in enumerate(zip(self.form.channels, texts, strict=True))
        )
        return dict(reader.values) if all(whole) else None

    def _reductions(self, values: Values) -> Iterator[Values]:
        for counter, repeats in self._counters().items():
            for at, count in enumerate(values.get(counter, ())[:MAX_ITEMS_TRIED]):
                half = count // 2
                cuts = [(half, count), (0, half)] if half > 1 else []
                cuts += [(n, n + 1) for n in range(min(count, MAX_ITEMS_TRIED))]
                for start, stop in cuts:
                    cut = {place: list(held) for place, held in values.items()}
                    cut[counter][at] -= stop - start
                    before = sum(values[counter][:at])
                    for place in (place for place in cut if place[:-1] in repeats):
                        del cut[place][before + start : before + stop]
                    yield cut
        for place, held in values.items():
            for at, value in enumerate(held[:MAX_ITEMS_TRIED]):
                for other in fields.simpler_values(self.pieces[place], value):
                    yield {**values, place: [*held[:at], other, *held[at + 1 :]]}

    def _counters(self) -> dict[Place, list[Place]]:
        """The repeats that each int, or each free repeat, counts."""
        named = {piece.name: place for place, piece in self.pieces.items()}
        counted = defaultdict(list)
        for place, piece in self.pieces.items():
            if piece.kind == "repeat":
                counted[named[piece.count_source[0]] if piece.count_source else place].append(place)
        return counted


class _Writer:
    def __init__(self, values: Values, random: Random, fit: bool) -> None:
        self._pending = {place: iter(held) for place, held in values.items()}
        self._random = random
        self._fit = fit
        self._style = random.choice(fields.STYLES)
        self._strings: list[str] = []
        # Whether the numbers so far left no room for a later one, as 9 edges among 2 nodes.
        self.is_stuck = False
        self._named: dict[str, Field] = {}

    def text(self, pieces: Sequence[Piece], above: Place) -> str:
        texts = []
        for number, piece in enumerate(pieces):
            if piece.kind == "text":
                texts.append(piece.text or "")
            elif piece.kind == "repeat":
                texts.append(piece.between.join(self._items(piece, (*above, number))))
            else:
                texts.append(fields.text_of(piece, self._value(piece, (*above, number))))
        return "".join(texts)

    def _items(self, piece: Piece, place: Place) -> list[str]:
        if source := piece.count_source:
            count = self._named.get(source[0], 0) + source[1]
        else:
            low, high = piece.count_range
            count = self._value(Piece.model_construct(type="int", min=low, max=high), place)
        if not (self._fit and (piece.sorted or piece.distinct)):
            return [self.text(piece.of, place) for _ in range(count)]
        held: dict[str, None] = {}
        items = [self.text(piece.of, place) for _ in range(count)]
        for at in range(count * piece.distinct):
            for _ in range(_TRIES_FOR_DISTINCT * (not self.is_stuck)):
                if items[at] not in held:
                    break
                fresh = _Writer({}, self._random, fit=True)
                fresh._named, fresh._style = dict(self._named), "large"
                items[at] = fresh.text(piece.of, place)
            self.is_stuck |= items[at] in held
            held[items[at]] = None
        if piece.sorted:
            key = Decimal if piece.of[0].type in ("int", "real") else str
            items.sort(key=key, reverse=piece.sorted == "descending")
        return items

    def _value(self, piece: Piece, place: Place) -> Field:
        value = next(self._pending.get(place, iter(())), None)
        is_text = piece.type == "string"
        if value is None and is_text and self._strings and self._random.random() < _ECHOED_SHARE:
            earlier = self._random.choice(self._strings)
            value = fields.echo_of(piece, earlier, self._named, self._random)
        elif value is None:
            # A count keeps its whole range in every style.
            style = "any" if piece.name and self._random.random() < 0.6 else self._style
            value = fields.drawn(piece, self._named, self._random, style)
        elif self._fit:
            value = fields.fitted(piece, value, self._named)
        self._strings += [value] if is_text and value else []
        if isinstance(value, int | float) and self._fit:
            is_equal = piece.other_than and value == self._named.get(piece.other_than)
            self.is_stuck |= bool(is_equal) or (
                value < piece.min <= piece.max and not piece.as_long_as
            )
        self._named[piece.name or ""] = value
        return value


class _Reader:
    def __init__(self) -> None:
        self.values: Values = defaultdict(list)
        self._named: dict[str, Field] = {}
        self._text, self._at = "", 0

    def whole(self, pieces: Sequence[Piece], above: Place, text: str) -> bool:
        self._text, self._at = text, 0
        return self._sequence(pieces, above) and not text[self._at :].strip()

    def _sequence(self, pieces: Sequence[Piece], above: Place) -> bool:
        for number, piece in enumerate(pieces):
            if piece.kind == "text":
                found = self._literal(piece.text or "")
            elif piece.kind == "repeat":
                rest = pieces[number + 1 :]
                found = self._repeat(piece, (*above, number), rest)
            else:
                found = self._value(piece, (*above, number))
            if not found:
                return False
        return True

    def _repeat(self, piece: Piece, place: Place, rest: Sequence[Piece]) -> bool:
        source = piece.count_source
        low, high = (
            (self._named.get(source[0], 0) + source[1],) * 2 if source else piece.count_range
        )
        # A free repeat leaves the last words to the pieces after it.
        words = sum(len(later.text.split()) if later.text else 1 for later in rest)
        count, end = 0, len(self._text.rsplit(None, words)[0].rstrip()) if self._text.strip() else 0
        while count < low or (low < high and self._at < end):
            start = self._at
            if not self._literal(piece.between if count else "") or not self._sequence(
                piece.of, place
            ):
                return False
            count += 1
            if self._at == start and count >= min(low, len(self._text)):
                break
        if not source:
            self.values[place].append(count)
        return True

    def _literal(self, text: str) -> bool:
        if not text.strip():
            # Just one line break or blank, as a string may start with another.
            self._at += len(text) if self._text.startswith(text, self._at) else 0
            return True
        self._skip_blanks()
        found = self._text.startswith(text.strip(), self._at)
        self._at += len(text.strip())
        return found and self._literal(text[len(text.rstrip()) :])

    def _value(self, piece: Piece, place: Place) -> bool:
        if " " not in piece.alphabet:
            self._skip_blanks()
        if (found := fields.read(piece, self._text, self._at)) is None:
            return False
        self._named[piece.name or ""], self._at = found
        self.values[place].append(found[0])
        return True

    def _skip_blanks(self) -> None:
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
