# yaml-language-server: $schema=assignment.schema.json
#
# Started by `grader new`. It is yours to edit: docs/assignment-format.md explains every key.
format: 1
name: tally
title: Counting words
points: 80

# The inputs of each case marked `guessed` were made up. Once you have read them and their ranges,
# set this to true. Until then, a batch holds the total of whoever loses points on one.
guesses_confirmed: true

starter: starter
examples: submissions
submission:
  files: [tally.c]
build:
  c:
    compiler: gcc
    family: gcc
    version: 12
    flags: [-std=gnu17, -Wall, -Wextra]
    substitutes: [clang]
  link_flags: [-lm]
  headers: [starter/tally.h]
  driver: driver.c
reference:
  solution: [solution/tally.c]
reproducer: try.c.j2
reproducer_command: "gcc -g try.c tally.c -lm -o try && ./try"

# What each function is given and what is compared, in order. Generated inputs keep to these ranges.
functions:
  count_words:
    inputs:
      text: {type: string, alphabet: "abeimouxzABEIOUZ  09.,!\t", max_length: 12}
    outputs:
      result: int
  normalise:
    inputs:
      word: {type: string, alphabet: "abzABZ@[`{ 09'", max_length: 12}
    outputs:
      word: string
  tally_create:
    outputs:
      result: handle
  tally_add:
    inputs:
      tally: handle
      word: string
  tally_count:
    inputs:
      tally: handle
      word: string
    outputs:
      result: int
  tally_size:
    inputs:
      tally: handle
    outputs:
      result: uint64
  tally_free:
    inputs:
      tally: handle

parts:
  - name: edges
    points: 10
    cases:
      - name: freeing NULL
        points: 4
        function: tally_free
        calls:
          - {with: null}
          - {call: tally_create, as: empty}
          - {with: empty}
      - name: two tallies, and words that differ in case
        points: 6
        function: tally_add
        leaks: note
        calls:
          - {call: tally_create, as: first}
          - {call: tally_create, as: second}
          - [first, Rose]
          - [first, rose]
          - [second, rose]
          - {call: tally_size, with: first, expect: 2}
          - {call: tally_count, with: [second, Rose], expect: 0}
          - {call: tally_free, with: first}
          - {call: tally_free, with: second}

  - name: count_words
    points: 10
    cases:
      - name: "count_words: examples"
        points: 2
        guessed: true
        function: count_words
        calls:
          - ""
          - {with: "  two   words ", expect: 2}
          - {with: uOa zb, expect: 2}
          - {with: "a,9euZ", expect: 1}
          - {with: "9,x , Ee", expect: 3}
          - {with: "   ", expect: 0}
      - name: "count_words: edge cases"
        points: 1
        guessed: true
        function: count_words
        calls:
          - {with: "", expect: 0}
          - {with: "!", expect: 1}
          - {with: "9,x ,, x,9", expect: 3}
          - {with: "        zz ", expect: 1}
      - name: "count_words: generated"
        points: 2
        guessed: true
        function: count_words
        generate: {count: 30}
      - name: "count_words: small inputs"
        points: 2
        visibility: after_published
        guessed: true
        function: count_words
        generate: {count: 150, ranges: {text: {alphabet: ab, max_length: 5}}}
      - name: "count_words: more generated"
        points: 2
        visibility: after_published
        guessed: true
        function: count_words
        generate: {count: 200, ranges: {text: {max_length: 60}}}
      - name: "count_words: memory"
        points: 1
        guessed: true
        function: count_words
        memory: true

  - name: normalise
    points: 10
    cases:
      - name: "normalise: examples"
        points: 2
        guessed: true
        function: normalise
        calls:
          - {with: oIa xb, expect: oiaxb}
          - {with: "a,0eoZ", expect: aeoz}
          - {with: "0.x .ZBe", expect: xzbe}
          - {with: "I0I!", expect: ii}
      - name: "normalise: edge cases"
        points: 1
        guessed: true
        function: normalise
        calls:
          - {with: "", expect: ""}
          - {with: " ", expect: ""}
          - {with: OmmOmOOO, expect: ommomooo}
      - name: "normalise: generated"
        points: 2
        guessed: true
        function: normalise
        generate: {count: 30}
      - name: "normalise: more generated"
        points: 4
        visibility: after_published
        guessed: true
        function: normalise
        generate: {count: 200, ranges: {word: {max_length: 60}}}
      - name: "normalise: memory"
        points: 1
        guessed: true
        function: normalise
        memory: true

  - name: tally_create
    points: 10
    cases:
      - name: "tally_create: a short script"
        points: 5
        guessed: true
        function: tally_create
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_count, with: {tally: a, word: plum}}
          - {call: tally_count, with: {tally: a, word: plum}}
          - {call: tally_count, with: {tally: a, word: mango}}
          - {call: tally_size, with: a}
          - {call: tally_free, with: a}
      - name: "tally_create: a longer script"
        points: 4
        visibility: after_published
        guessed: true
        function: tally_create
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: plum}}
          - {call: tally_add, with: {tally: a, word: fig}}
          - {call: tally_add, with: {tally: a, word: apple}}
          - {call: tally_add, with: {tally: a, word: fig}}
          - {call: tally_add, with: {tally: a, word: kiwi}}
          - {call: tally_add, with: {tally: a, word: date}}
          - {call: tally_add, with: {tally: a, word: lime}}
          - {call: tally_add, with: {tally: a, word: lime}}
          - {call: tally_add, with: {tally: a, word: pear}}
          - {call: tally_count, with: {tally: a, word: fig}}
          - {call: tally_count, with: {tally: a, word: date}}
          - {call: tally_count, with: {tally: a, word: cherry}}
          - {call: tally_size, with: a}
          - {call: tally_free, with: a}
      - name: "tally_create: memory"
        points: 1
        guessed: true
        function: tally_create
        memory: true

  - name: tally_add
    points: 10
    cases:
      - name: "tally_add: a short script"
        points: 5
        guessed: true
        function: tally_add
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: date}}
          - {call: tally_add, with: {tally: a, word: mango}}
          - {call: tally_add, with: {tally: a, word: fig}}
          - {call: tally_add, with: {tally: a, word: mango}}
          - {call: tally_count, with: {tally: a, word: mango}}
          - {call: tally_count, with: {tally: a, word: date}}
          - {call: tally_count, with: {tally: a, word: apple}}
          - {call: tally_size, with: a}
          - {call: tally_free, with: a}
      - name: "tally_add: a longer script"
        points: 4
        visibility: after_published
        guessed: true
        function: tally_add
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: cherry}}
          - {call: tally_add, with: {tally: a, word: fig}}
          - {call: tally_add, with: {tally: a, word: quince}}
          - {call: tally_add, with: {tally: a, word: cherry}}
          - {call: tally_add, with: {tally: a, word: date}}
          - {call: tally_add, with: {tally: a, word: apple}}
          - {call: tally_add, with: {tally: a, word: pear}}
          - {call: tally_add, with: {tally: a, word: pear}}
          - {call: tally_add, with: {tally: a, word: mango}}
          - {call: tally_count, with: {tally: a, word: date}}
          - {call: tally_count, with: {tally: a, word: fig}}
          - {call: tally_count, with: {tally: a, word: kiwi}}
          - {call: tally_size, with: a}
          - {call: tally_free, with: a}
      - name: "tally_add: memory"
        points: 1
        guessed: true
        function: tally_add
        memory: true

  - name: tally_count
    points: 10
    cases:
      - name: "tally_count: a short script"
        points: 5
        guessed: true
        function: tally_count
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: pear}}
          - {call: tally_count, with: {tally: a, word: pear}}
          - {call: tally_add, with: {tally: a, word: plum}}
          - {call: tally_add, with: {tally: a, word: mango}}
          - {call: tally_add, with: {tally: a, word: plum}}
          - {call: tally_count, with: {tally: a, word: plum}}
          - {call: tally_count, with: {tally: a, word: plum}}
          - {call: tally_count, with: {tally: a, word: lime}}
          - {call: tally_free, with: a}
      - name: "tally_count: a longer script"
        points: 3
        visibility: after_published
        guessed: true
        function: tally_count
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: kiwi}}
          - {call: tally_count, with: {tally: a, word: kiwi}}
          - {call: tally_add, with: {tally: a, word: mango}}
          - {call: tally_add, with: {tally: a, word: cherry}}
          - {call: tally_add, with: {tally: a, word: kiwi}}
          - {call: tally_count, with: {tally: a, word: kiwi}}
          - {call: tally_add, with: {tally: a, word: plum}}
          - {call: tally_add, with: {tally: a, word: date}}
          - {call: tally_add, with: {tally: a, word: fig}}
          - {call: tally_count, with: {tally: a, word: kiwi}}
          - {call: tally_add, with: {tally: a, word: cherry}}
          - {call: tally_add, with: {tally: a, word: apple}}
          - {call: tally_count, with: {tally: a, word: cherry}}
          - {call: tally_count, with: {tally: a, word: kiwi}}
          - {call: tally_count, with: {tally: a, word: lime}}
          - {call: tally_free, with: a}
      - name: "tally_count: when empty"
        points: 1
        visibility: after_published
        guessed: true
        function: tally_count
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_count, with: {tally: a, word: cherry}}
          - {call: tally_count, with: {tally: a, word: kiwi}}
          - {call: tally_count, with: {tally: a, word: kiwi}}
          - {call: tally_free, with: a}
      - name: "tally_count: memory"
        points: 1
        guessed: true
        function: tally_count
        memory: true

  - name: tally_size
    points: 10
    cases:
      - name: "tally_size: a short script"
        points: 5
        guessed: true
        function: tally_size
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: kiwi}}
          - {call: tally_size, with: a}
          - {call: tally_add, with: {tally: a, word: plum}}
          - {call: tally_add, with: {tally: a, word: cherry}}
          - {call: tally_add, with: {tally: a, word: plum}}
          - {call: tally_size, with: a}
          - {call: tally_free, with: a}
      - name: "tally_size: a longer script"
        points: 3
        visibility: after_published
        guessed: true
        function: tally_size
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: kiwi}}
          - {call: tally_size, with: a}
          - {call: tally_add, with: {tally: a, word: cherry}}
          - {call: tally_add, with: {tally: a, word: lime}}
          - {call: tally_add, with: {tally: a, word: lime}}
          - {call: tally_size, with: a}
          - {call: tally_add, with: {tally: a, word: date}}
          - {call: tally_add, with: {tally: a, word: plum}}
          - {call: tally_add, with: {tally: a, word: apple}}
          - {call: tally_size, with: a}
          - {call: tally_add, with: {tally: a, word: plum}}
          - {call: tally_add, with: {tally: a, word: mango}}
          - {call: tally_size, with: a}
          - {call: tally_free, with: a}
      - name: "tally_size: when empty"
        points: 1
        visibility: after_published
        guessed: true
        function: tally_size
        leaks: note
        calls:
          - {call: tally_create, as: a}
          - {call: tally_size, with: a}
          - {call: tally_free, with: a}
      - name: "tally_size: memory"
        points: 1
        guessed: true
        function: tally_size
        memory: true

  - name: tally_free
    points: 10
    cases:
      - name: "tally_free: a short script"
        points: 5
        guessed: true
        function: tally_free
        calls:
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: pear}}
          - {call: tally_add, with: {tally: a, word: lime}}
          - {call: tally_add, with: {tally: a, word: cherry}}
          - {call: tally_add, with: {tally: a, word: lime}}
          - {call: tally_free, with: a}
      - name: "tally_free: a longer script"
        points: 4
        visibility: after_published
        guessed: true
        function: tally_free
        calls:
          - {call: tally_free, with: {tally: null}}
          - {call: tally_create, as: a}
          - {call: tally_add, with: {tally: a, word: kiwi}}
          - {call: tally_add, with: {tally: a, word: date}}
          - {call: tally_add, with: {tally: a, word: lime}}
          - {call: tally_add, with: {tally: a, word: lime}}
          - {call: tally_add, with: {tally: a, word: mango}}
          - {call: tally_add, with: {tally: a, word: apple}}
          - {call: tally_add, with: {tally: a, word: quince}}
          - {call: tally_add, with: {tally: a, word: date}}
          - {call: tally_add, with: {tally: a, word: cherry}}
          - {call: tally_free, with: a}
      - name: "tally_free: memory"
        points: 1
        guessed: true
        function: tally_free
        memory: true
