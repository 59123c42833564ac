# yaml-language-server: $schema=assignment.schema.json
#
# Started by `grader new`. It is yours to edit: docs/assignment-format.md explains every key.
# A case should test only what your handout promises, so read the ranges and cases against it.
format: 1
name: program
title: program
points: 100

starter: starter

build:
  c:
    compiler: gcc
    flags: [-std=gnu17, -Wall, -Wextra]  # with -Werror, a warning costs the whole score
    substitutes: [clang]
  link_flags: [-lm]

reference:
  solution: [solution/sum.c]
generators: generators.py

parts:
  - name: program
    points: 100
    cases:
      - name: examples
        points: 20
        compare: tokens
        runs:
          - {stdin: "16 3\n", expect: "19\n"}
          - {stdin: "19 13\n", expect: "32\n"}
          - {stdin: "13 15\n", expect: "28\n"}
      - name: generated
        points: 30
        compare: tokens
        generate: {with: inputs, options: {count: 5, longest: 4}}
      - name: more generated
        points: 40
        visibility: after_published
        compare: tokens
        generate: {with: inputs, options: {count: 20, longest: 12}}
      - name: memory
        points: 10
        memory: true
