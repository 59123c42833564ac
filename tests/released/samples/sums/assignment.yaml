format: 1
name: sums
title: Sums
points: 10
manual_points: 5
build:
  c: {compiler: gcc, flags: [-std=c11, -Wall]}
  cpp: {compiler: g++, flags: [-Wall]}
reference: {solution: [solution/sum.c]}
policies: {late_days_allowed: 0, late_penalty_percent: 10}
parts:
  - name: sums
    points: 10
    cases:
      - {name: positive, points: 6, runs: [{stdin: "1 2\n", expect: "3\n"}]}
      - {name: negative, points: 4, visibility: after_published, runs: [{stdin: "-4 1\n"}]}
