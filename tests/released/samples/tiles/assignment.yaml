format: 1
name: tiles
title: Tiles and a penalty
points: 10
submission: {files: [larger.c]}
build:
  c: {compiler: gcc, flags: [-Wall, -Werror]}
  headers: [../library/starter/larger.h]
  driver: ../library/driver.c
reference: {solution: [../library/solution/larger.c]}
policies: {warnings: deduct, warning_deduction: 1}
types:
  size: {type: enum, values: [1m, 2m], tiles: [{ending: m, symbol: M, colour: red}]}
functions:
  larger: {inputs: {a: size, b: size}, outputs: {result: size}}
parts:
  - name: larger
    points: 10
    cases:
      - {name: first, points: 6, function: larger, calls: [[2m, 1m]]}
      - {name: second, points: 4, function: larger, calls: [[1m, 2m]]}
