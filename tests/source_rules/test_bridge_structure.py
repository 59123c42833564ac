"""The three structure rules of the bridge assignment, on the many ways to meet or miss them."""

import pytest

from grader.assignment.loader import load_assignment
from grader.languages.c.rules import check_rule

STRUCT, ARRAY, PASSED = (case.rule for case in load_assignment("bridge").spec.cases if case.rule)
CARD = "struct Card { char rank; char suit; };\n"


def answer(rule, text, name="a.cpp"):
    """The line that meets the rule, False if it is broken, or None for review."""
    result = check_rule(rule, {name: text})
    return result.findings[0].line if result.met else result.met


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CARD, 1),
        ("\ntypedef struct { int face, suit; } card_t;", 2),
        ("typedef struct tag { int a, b; } Card;", 1),
        ("struct X { char r, s; };", 1),
        ("struct Naipe { int valor; int palo; };\nNaipe mano[13];", 1),
        ("enum { N = 13 };\nstruct X { int a, b; };\nstd::array<X, N> h;", 2),
        ("const int N = 52;\nstruct X { int a, b; };\nint main() { auto h = new X[N]; }", 2),
        ("class Card { int rank_; int suit_; public: int rank() const; };", 1),
        ("namespace game {\nstruct Card { Rank rank; Suit suit; };\n}", 2),
        ("struct Hand {\n struct Card { int rank, suit; } cards[13];\n};", 2),
        ("struct Card { char rank[3]; char suit[9]; };", 1),
        ('struct Card { std::string rank = ""; std::string suit{}; Card() {} };', 1),
        ("struct Card { unsigned rank : 4, suit : 2; };", 1),
        ("struct Node { char rank, suit; Node *next; };", 1),
        ("struct Base { int rank; };\nstruct Card : Base { int suit; };", 2),
        ("#define RECORD struct\nRECORD Card { char rank, suit; };", 2),
        ("struct Card;\n" + CARD, 2),
        ("struct HandCard { int x, y; };", 1),
        ("int main() {\n" + CARD + "}", False),
        ("// " + CARD + "/* " + CARD + '*/ const char *s = "' + CARD.strip() + '";', False),
        ('const char *s = R"(\n' + CARD + ')";', False),
        ("#if 0\n" + CARD + "#endif\n", False),
        ("#ifdef NEVER_DEFINED\n" + CARD + "#else\nint x;\n#endif\n", False),
        ("struct Card;", False),
        ("union Card { char rank; char suit; };", False),
        ("typedef std::pair<char, char> Card;", False),
        ("struct Player { char seat; int points; };", False),
        ("struct Hand { char rank[13]; char suit[13]; };", False),
        ("struct Cards { char ranks[13]; char suits[13]; };", False),
        ("struct Player { char seat; int points; char cards[13][3]; } players[4];", False),
        ("struct Thing { int a, b; };", None),
        ("struct Card { int code; };", None),
        ("int main( { ]] struct", None),
    ],
)
def test_a_card_is_a_global_struct(text, expected):
    assert answer(STRUCT, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Card hand[13];", 2),
        ("int main() { struct Card hands[4][13]; }", 2),
        ("struct Player {\n Card cards[13];\n};", 3),
        ("std::vector<Card> hand;", 2),
        ("int main() { vector<Card> hand(n); }", 2),
        ("int main() { auto hand = std::vector<Card>(13); }", 2),
        ("std::array<std::array<game::Card, 13>, 4> hands;", 2),
        ("std::map<char, std::vector<Card>> hands;", 2),
        ("std::vector<std::unique_ptr<Card>> hand;", 2),
        ("Card *hand[13];", 2),
        ("typedef Card Hand[13];\nHand north;", 3),
        ("using Hand = std::vector<Card>;\nusing Deal = Hand[4];\nDeal deal;", 4),
        ("template <class T> using Row = std::vector<T>;\nRow<Card> hand;", 3),
        ("#define HAND(name) Card name[13]\nHAND(north);", 3),
        ("Card *hand;\nint main() { hand = new Card[13]; }", 3),
        ("int main() { auto hand = std::make_unique<Card[]>(13); }", 2),
        ("int main() { Card *h = (Card *)malloc(13 * sizeof(struct Card)); }", 2),
        ("int main() { Card *h = (Card *)calloc(n, sizeof *h); }", 2),
        ("int main() { Card *h = (Card *)malloc(sizeof(h[0]) * 13); }", 2),
        ("int hands[4][13];", 2),
        ("std::string north[MAX];", 2),
        ("std::list<Card> hand; int counts[4];", False),
        ("std::map<char, std::set<Card>> hands;", False),
        ("struct Node { Card card; Node *next; }; int counts[4];", False),
        ("int main() { Card card; char line[80]; }", False),
        ("int main() { Card *one = (Card *)malloc(26); }", None),
        ('const char *names[13] = {"2", "3"}; // Card hand[13];', False),
        ("void show(Card hand[13]);", False),
        ("std::deque<Card> hand;", None),
        ("std::list<Card> hands[4];", None),
        ("int table[4][4];", None),
    ],
)
def test_hands_are_arrays(text, expected):
    assert answer(ARRAY, CARD + text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("int f(Card c) { return 0; }", 2),
        ("int f(int n, const Card &c) { return 0; }", 2),
        ("int f(struct Card const *c) { return 0; }", 2),
        ("int f(Card &&) { return 0; }", 2),
        ("int f(Card hand[], int n) { return 0; }", 2),
        ("int f(Card (&hand)[13]) { return 0; }", 2),
        ("int f(Card = Card()) { return 0; }", 2),
        ("char *f(game::Card c) { return 0; }", 2),
        ("int f(Card);\nint f(Card c) { return 0; }", 3),
        ("typedef Card *Ptr;\nint f(Ptr c) { return 0; }", 3),
        ("using C = Card;\nauto f(C c) -> int { return 0; }", 3),
        ("struct Player { int n; };\nvoid f(Player &p) {}", 3),
        ("void Hand::f(Card c) {}", 2),
        ("bool operator<(Card a, Card b) { return true; }", 2),
        ("auto g = [](const Card &c) { return 0; };", 2),
        ("int g(Card c) { return 0; }\nint (*pointer)(Card) = g;", 2),
        ("void f(Card hand[]) {}\nint g(Card c) { return 0; }\nint x = g(c);", 3),
        ("int f(char rank) { return 0; }", False),
        ("Card f(std::ifstream &in) { return Card(); }", False),
        ("int f(Card c);", False),
        ("int unused(Card c);\nint unused(Card c) { return 0; }", False),
        ("// int f(Card c) { return 0; }", False),
        ("int f(const std::vector<Card> &hand) { return 0; }", None),
        ("template <typename T> int f(T card) { return 0; }", None),
        ("int f(const void *card) { return 0; }", None),
        ("struct Hand { int f() { return 0; } };", None),
    ],
)
def test_a_struct_is_passed(text, expected):
    assert answer(PASSED, CARD + text + "\nint main() { f(x); }") == expected


def test_old_style_c_without_return_types():
    text = CARD + "worth(c)\nstruct Card *c;\n{ return 0; }\nmain()\n{ worth(0); }"
    assert answer(PASSED, text, "a.c") == 3


def test_c_may_use_the_keywords_of_cpp_as_names():
    text = CARD + "int f(struct Card *this, int new) { return new; }\nint main() { f(0, 0); }"
    assert answer(PASSED, text, "a.c") == 2


def test_each_finding_cites_its_own_file_and_line():
    sources = {
        "card.h": "#ifndef CARD_H\n#define CARD_H\n#define SIZE 13\n" + CARD + "#endif\n",
        "main.cpp": '#include "card.h"\n/* two\nlines */\nCard hand[SIZE];\nint main() { f(0); }',
        "points.cpp": "\nint f(Card *card) { return 0; }\n",
    }
    findings = [check_rule(rule, sources).findings[0] for rule in (STRUCT, ARRAY, PASSED)]
    assert [finding.place for finding in findings] == ["card.h:4", "main.cpp:4", "points.cpp:2"]
    assert findings[1].source_line == "Card hand[SIZE];"


def test_a_broken_rule_cites_the_near_miss_and_gives_the_hint():
    result = check_rule(STRUCT, {"a.cpp": "int main() {\n" + CARD + "}"})
    assert result.summary.startswith("The source lacks a global struct type for a card. Declare")
    assert result.findings[0].line == 2
    assert "inside `main`, so it is not global" in result.findings[0].message
