"""Parsing one line into phrases: headings, holdings and scores."""

from . import vocabulary
from .holdings import Spacing, read_labelled, read_unlabelled
from .phrases import Caption, Heading, Holding, Row
from .scores import closes_bracket, opens_bracket, read_scores
from .tokens import CARD, NUMBER, RANKS, SEAT, SUIT, VOID, WORD, Line, Token

# Each of these is spelled like a rank or a card.
_ENGLISH = frozenset(("a", "as", "at", "ad", "ah", "two", "three", "four"))
_MAX_WORDS_THAT_INTRODUCE = 8


def read_row(line: Line, spacing: Spacing, ranks_expected: bool) -> Row:
    """`ranks_expected`: whether bare numbers continue a suit from the lines above."""
    row = Row()
    prose: Line = []
    index = 0
    while index < len(line):
        token = line[index]
        if token.kind is SEAT:
            prose = _take_prose_before_seat(prose, row)
            _add_heading(token, row)
            index += 1
            continue
        holdings: list[Holding] = []
        end = index + 1
        garbled = row.garbled
        if token.kind is SUIT:
            holding, end = read_labelled(line, index, spacing, row)
            holdings = [holding]
        elif token.kind is CARD or _starts_bare_ranks(line, index, prose, ranks_expected):
            holdings, end = read_unlabelled(line, index, spacing, row)
        if holdings and not _is_only_mentioned(holdings, prose, line, index, end):
            _take_prose(prose, row)
            row.phrases += holdings
            prose = []
        else:
            row.garbled = garbled
            prose += line[index:end]
        index = end
    _take_prose(prose, row)
    kinds = {token.kind for token in line}
    if kinds.isdisjoint((SUIT, CARD)) and not kinds.isdisjoint((WORD, SEAT)):
        row.spare_ranks = ""
    return row


def _add_heading(token: Token, row: Row) -> None:
    last = row.phrases[-1] if row.phrases else None
    if isinstance(last, Heading) and last.seat == token.letter:
        last.end = token.end  # `N (North)`
    else:
        row.phrases.append(Heading(token.letter, token.start, token.end, token.is_initial))


def _take_prose_before_seat(prose: Line, row: Row) -> Line:
    """Returns the words that carry on after the seat, as in `Points for North: 9`."""
    if not prose:
        return []
    if prose[-1].kind is NUMBER and (len(prose) == 1 or prose[-1].set_apart) and not row.phrases:
        return prose[:-1]  # `1. North`
    split = len(prose)
    while split and prose[split - 1].kind is not NUMBER:
        split -= 1
    if split:
        split = next((i for i in range(len(prose) - 1, split - 1, -1) if prose[i].set_apart), split)
    words = [token.text for token in prose[split:]]
    leads_on = (
        words and words[-1] in vocabulary.FILLER_WORDS and (not split or prose[split].set_apart)
    )
    if split and not leads_on and vocabulary.FOREIGN_WORDS.isdisjoint(words):
        split = len(prose)
    _take_prose(prose[:split], row)
    return prose[split:]


def _take_prose(prose: Line, row: Row) -> None:
    if not prose:
        return
    phrases = read_scores(prose)
    row.spare_ranks += "".join(token.ranks for token in prose)
    # Words that were carried over a seat start where the seat does.
    floor = row.phrases[-1].start if row.phrases else 0
    for phrase in phrases:
        phrase.start = max(phrase.start, floor)
    row.phrases += [
        phrase for phrase in phrases if not (isinstance(phrase, Caption) and phrase.end <= floor)
    ]
    cards = [t for t in prose if t.kind in (CARD, RANKS) and t.text not in _ENGLISH]
    if cards and vocabulary.KNOWN_WORDS.isdisjoint(
        t.text for t in prose if t.text not in vocabulary.CARD_WORDS
    ):
        row.stray = f"no suit or seat was found for {(cards[0].text or cards[0].ranks).upper()}"


def _starts_bare_ranks(line: Line, index: int, prose: Line, ranks_expected: bool) -> bool:
    token = line[index]
    if token.kind is VOID:
        # The mark of a void fills its column, beside the cards of other hands.
        return (
            not prose
            and any(other.kind is CARD for other in line[index:])
            and (index + 1 < len(line) and line[index + 1].set_apart)
        )
    if not token.ranks or any(other.text not in vocabulary.FILLER_WORDS for other in prose):
        return False
    is_remark = bool(prose) or (opens_bracket(token) and len(line) == index + 1)
    if token.kind is NUMBER and (is_remark or not ranks_expected):
        return False
    following = line[index + 1] if index + 1 < len(line) else None
    if following is not None and ("=" in following.lead or ":" in following.lead):
        return False  # `Ace = 4`
    if following is None or following.set_apart:
        return True
    return following.kind in (RANKS, NUMBER) or (following.kind is SEAT and index > 0)


def _is_only_mentioned(
    holdings: list[Holding], prose: Line, line: Line, start: int, end: int
) -> bool:
    """True of the cards in `Singleton: 5♠`, `Longest suit: Clubs` and `as dealt`."""
    count = sum(len(cell.cards) for holding in holdings for cell in holding.cells)
    following = line[end] if end < len(line) else None
    is_english = count == 1 and line[start].kind is CARD and line[start].text in _ENGLISH
    if is_english and following is not None and following.kind is WORD and following.lead == " ":
        return following.text not in vocabulary.LABEL_WORDS
    words, after_number = _introduction(prose, line[start])
    if not words:
        return False
    if not vocabulary.FOREIGN_WORDS.isdisjoint(words) and not after_number:
        return True
    if after_number:
        return count <= 1 and not words <= vocabulary.KNOWN_WORDS | {"of"}
    if not vocabulary.PART_WORDS.isdisjoint(words - vocabulary.FILLER_WORDS):
        return count < vocabulary.HAND_SIZE - 3
    return count <= 1 and not words <= vocabulary.FILLER_WORDS


def _introduction(prose: Line, first: Token) -> tuple[set[str], bool]:
    """The words that lead up to a token, and whether they follow a number, as `points` does."""
    words: set[str] = set()
    token = first
    for before in reversed(prose[-_MAX_WORDS_THAT_INTRODUCE:]):
        if closes_bracket(token) or (token.set_apart and ":" not in token.lead):
            break
        if before.kind is NUMBER:
            return words, True
        if before.text[:1] != "-":
            words.add(before.text)
        token = before
    return words, False
