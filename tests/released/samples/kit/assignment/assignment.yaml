format: 1
name: hooks
title: Every hook and every driver call
points: 20.0
seed: 1
submission:
  files:
  - tiny.c
starter: starter
build:
  c:
    compiler: gcc
    flags:
    - -std=c11
    - -Wall
  headers:
  - starter/tiny.h
  driver: driver.c
  main:
  - main.c
reference:
  answers: answers.json
reader: reader.py
reproducer: try.c.j2
reproducer_command: gcc try.c tiny.c && ./a.out
functions:
  distance:
    inputs:
      a:
        type: int
        min: '0'
        max: '99'
      b:
        type: int
        min: '0'
        max: '99'
    outputs:
      result:
        type: int
  echo:
    inputs:
      count:
        type: uint64
      ratio:
        type: double
      text:
        type: string
      items:
        type: list
        of:
          type: int
        nullable: true
    outputs:
      count:
        type: uint64
      ratio:
        type: double
      text:
        type: string
      start:
        type: string
      items:
        type: list
        of:
          type: int
        nullable: true
      printed:
        type: string
  box_new:
    outputs:
      box:
        type: handle
      blocks:
        type: int
      whole:
        type: bool
      refused:
        type: bool
  box_free:
    inputs:
      box:
        type: handle
parts:
- name: functions
  points: 14.0
  cases:
  - name: typed
    points: 2.0
    function: distance
    calls:
    - with:
      - '7'
      - '3'
      expect: '4'
  - name: generated
    points: 4.0
    function: distance
    generate: {}
  - name: alike
    points: 4.0
    function: distance
    generate: {}
  - name: values
    points: 2.0
    function: echo
    calls:
    - with:
      - '18446744073709551615'
      - '2.5'
      - hello
      - - '1'
        - '2'
    - with:
      - '0'
      - '-0.5'
      - ''
      - null
  - name: heap
    points: 2.0
    function: box_new
    calls:
    - as: box
    - call: box_free
      with: box
- name: program
  points: 6.0
  cases:
  - name: facts
    points: 6.0
    generate: {}
    facts: distances
    tag: report
mistakes:
- name: sign kept
  tag: distance
  variants:
  - signed
  says: The distance can be negative
  hint: Try a smaller first number.
- name: sign printed
  tag: report
  variants:
  - signed_program
  says: A negative distance is printed
  hint: Try a smaller first number.
patterns: []
