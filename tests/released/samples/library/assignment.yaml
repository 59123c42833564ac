# yaml-language-server: $schema=assignment.schema.json
#
# Started by `grader new`. It is yours to edit: docs/assignment-format.md explains every key.
# A case should test only what your handout promises, so read the ranges and cases against it.
format: 1
name: library
title: library
points: 10

submission:
  files: [larger.c]
starter: starter

build:
  c:
    compiler: gcc
    flags: [-std=gnu17, -Wall, -Wextra]  # with -Werror, a warning costs the whole score
    substitutes: [clang]
  link_flags: [-lm]
  headers: [starter/larger.h]
  driver: driver.c

reference:
  solution: [solution/larger.c]

reproducer: try.c.j2
reproducer_command: "gcc -g try.c larger.c -lm -o try && ./try"

# What driver.c reads and replies for each function, in order. Generated inputs keep to these ranges.
functions:
  larger:
    inputs:
      a: {type: int, min: -100, max: 100}
      b: {type: int, min: -100, max: 100}
    outputs:
      result: int

parts:
  - name: larger
    points: 10
    cases:
      - name: "larger: examples"
        points: 2
        function: larger
        calls:
          - {with: {a: 81, b: 1}, expect: 81}
          - {with: {a: 4, b: 88}, expect: 88}
          - {with: {a: 5, b: 66}, expect: 66}
          - {with: {a: 3, b: -1}, expect: 3}
      - name: "larger: generated"
        points: 2
        function: larger
        generate: {count: 30}
      - name: "larger: small inputs"
        points: 2
        visibility: after_published
        function: larger
        generate: {count: 150, ranges: {a: {min: -2, max: 4}, b: {min: -2, max: 4}}}
      - name: "larger: more generated"
        points: 3
        visibility: after_published
        function: larger
        generate: {count: 200}
      - name: "larger: memory"
        points: 1
        function: larger
        memory: true
