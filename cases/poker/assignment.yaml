format: 1
name: poker
title: Poker Hand Evaluator
points: 90
manual_points: 10
seed: 143

rubric:
  max_line_length: 80
  max_function_lines: 60
  sections:
    - name: Style
      most: 4
      items:
        - {id: long-function, points: -1, evidence: long_function,
           text: A function does too much. Split it into helpers.}
        - {id: repeated-code, points: -1, text: Code is repeated where a helper or a loop would do.}
        - {id: names, points: -1, text: Unclear names or unexplained numbers.}
        - {id: indentation, points: -1, evidence: uneven_indentation, text: Uneven indentation.}
        - {id: long-lines, points: -0.5, evidence: long_line, text: Lines over 80 characters.}
    - name: Comments
      most: 3
      items:
        - {id: function-comments, points: -2, evidence: uncommented_function,
           text: Functions have no comment that says what they do.}
        - {id: unexplained-logic, points: -1, text: Tricky logic is not explained.}
    - name: Memory safety
      most: 3
      items:
        - {id: leak, points: -2, evidence: leak, text: Memory is leaked.}
        - {id: unsafe-access, points: -1, evidence: memory,
           text: Memory is used out of bounds or before it is set.}

submission:
  files: [poker.c]
starter: starter
examples: ../../examples/poker

build:
  c:
    compiler: clang
    family: clang
    version: 14
    flags: [-Wall, -Wextra, -Werror, -std=c17]
    substitutes: [gcc]
  # The course's Makefile has no -lm, and the students' Macs need none.
  link_flags: [-lm]
  habits:
    - pattern: '#\s*include\s*<math\.h>(?=[\s\S]*\b(pow|sqrt|cbrt|exp2?|log(2|10)?|floor|ceil|l?l?round|trunc|fm(od|ax|in))[fl]?\s*\()'
      note: >-
        You call a function of <math.h>. That costs nothing here, but the course's Makefile has
        no -lm, so on Linux `make` may fail to link it.
  headers: [starter/poker.h]
  driver: driver.c
  main: [starter/main.c]

reference:
  python: ../../reference/poker.py
  solution: [../../reference/poker.c]
generators: generators.py
feedback: feedback
reproducer: try.c.j2
reproducer_command: make try && ./try

limits:
  # The largest case calls hand_evaluate 1.3 million times. The model solution needs under 1%
  # of this, which leaves room for slow code and for debugging output.
  case_cpu_seconds: 40

policies:
  warnings: fail
  banned_symbols: [qsort, qsort_r]
  # The cases about owning a deck say `leaks: fail`. Other leaks are left to the manual points.
  leaks: note

# driver.c and the reference follow the order of each enum's values.
types:
  card:
    type: enum
    values: [2C, 2D, 2H, 2S, 3C, 3D, 3H, 3S, 4C, 4D, 4H, 4S, 5C, 5D, 5H, 5S, 6C, 6D, 6H, 6S,
             7C, 7D, 7H, 7S, 8C, 8D, 8H, 8S, 9C, 9D, 9H, 9S, 10C, 10D, 10H, 10S,
             JC, JD, JH, JS, QC, QD, QH, QS, KC, KD, KH, KS, AC, AD, AH, AS]
    tiles:
      - &clubs {ending: C, symbol: ♣}
      - &diamonds {ending: D, symbol: ♦, colour: red}
      - &hearts {ending: H, symbol: ♥, colour: red}
      - &spades {ending: S, symbol: ♠}
  # What a card_t holds after the student's code has run: "??" if its rank or suit is invalid.
  found_card:
    type: enum
    values: [2C, 2D, 2H, 2S, 3C, 3D, 3H, 3S, 4C, 4D, 4H, 4S, 5C, 5D, 5H, 5S, 6C, 6D, 6H, 6S,
             7C, 7D, 7H, 7S, 8C, 8D, 8H, 8S, 9C, 9D, 9H, 9S, 10C, 10D, 10H, 10S,
             JC, JD, JH, JS, QC, QD, QH, QS, KC, KD, KH, KS, AC, AD, AH, AS, "??"]
    tiles: [*clubs, *diamonds, *hearts, *spades, {ending: "?", symbol: "?", colour: blue}]
  hand: {type: list, of: card, length: 5, distinct: true}
  cards: {type: list, of: card, min_length: 0, max_length: 52, distinct: true}
  found_cards: {type: list, of: found_card, nullable: true}
  category:
    type: enum
    values: [High Card, Pair, Two Pair, Three of a Kind, Straight, Flush, Full House,
             Four of a Kind, Straight Flush]
  winner: {type: enum, values: [a wins, tie, b wins]}
  returned:
    type: enum
    values: [a deck, "NULL", a pointer to no live heap block,
             a deck whose cards are in no live heap block]
  block: {type: enum, values: [big enough, too small, not a heap block of its own]}
  second_deck:
    type: enum
    values: [a separate deck like the first, a deck that shares its cards with the first,
             no deck like the first]
  allocation: {type: enum, values: [none, first, second, any later one]}
  freed: {type: enum, values: [freed, not freed]}

functions:
  deck_create:
    outputs: {cards: found_cards, returned: returned}
  deck_create_counts:
    symbol: deck_create
    outputs: {size: int, capacity: int, returned: returned}
  deck_create_blocks:
    symbol: deck_create
    outputs: {block_for_the_struct: block, block_for_the_cards: block, blocks_allocated: int}
  deck_create_twice:
    symbol: deck_create
    outputs: {second_call_returned: second_deck}
  deck_create_without_memory:
    symbol: deck_create
    inputs: {allocation_that_fails: allocation}
    outputs: {returned: returned, blocks_leaked: int}
  deck_free:
    noun: deck
    inputs: {size_of_the_deck: {type: int, min: 0, max: 52}}
    outputs: {the_struct: freed, the_cards: freed}
  deck_free_null:
    symbol: deck_free
    outputs: {returned_normally: bool}
  deck_deal:
    noun: deck
    inputs: {deck: {type: list, of: card, min_length: 1, max_length: 52, distinct: true}}
    outputs: {dealt: found_card, cards_left: found_cards, size: int, capacity: int}
  card_to_string:
    noun: card
    inputs:
      card: card
      # Padded with zeros to the buffer's 4 bytes, so four characters leave no terminator.
      buffer_before: {type: string, alphabet: "#", min_length: 0, max_length: 4}
    outputs: {buffer_after: string}
  deck_shuffle:
    noun: shuffle
    inputs: {deck: cards, seed: uint32}
    outputs:
      shuffled: found_cards
      size: int
      capacity: int
      slots_past_size: {type: enum, values: [unchanged, changed]}
  hand_sort:
    noun: hand
    inputs: {cards: cards}
    outputs: {sorted: found_cards}
  hand_sort_first:
    symbol: hand_sort
    inputs: {array: cards, n: {type: int, min: 0, max: 52}}
    outputs: {array_afterwards: found_cards}
  hand_evaluate:
    noun: hand
    inputs: {hand: hand}
    outputs: {category: category}
  hand_evaluate_unchanged:
    symbol: hand_evaluate
    noun: hand
    inputs: {hand: hand}
    outputs: {hand_afterwards: found_cards}
  hand_compare:
    noun: comparison
    inputs: {a: hand, b: hand}
    outputs: {result: winner}
    builds_on: {function: hand_evaluate, inputs: [a, b]}
  hand_compare_unchanged:
    symbol: hand_compare
    noun: comparison
    inputs: {a: hand, b: hand}
    outputs: {a_afterwards: found_cards, b_afterwards: found_cards}
    builds_on: {function: hand_evaluate_unchanged, inputs: [a, b]}

parts:
  - name: Cards and the deck
    points: 25
    case_files:
      - cases/deck_create.yaml
      - cases/deck_free.yaml
      - cases/deck_deal.yaml
      - cases/card_to_string.yaml
  - name: Shuffle and sort
    points: 20
    case_files: [cases/deck_shuffle.yaml, cases/hand_sort.yaml]
  - name: Evaluate and compare
    points: 45
    case_files: [cases/hand_evaluate.yaml, cases/hand_compare.yaml]
  - name: The showdown app
    points: 0
    case_files: [cases/app.yaml]

mistake_files: [mistakes.yaml]
pattern_files: [patterns.yaml]
