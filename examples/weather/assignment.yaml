format: 1
name: weather
title: Weather statistics
points: 30

submission: {files: [weather.py]}
starter: starter
examples: submissions
build: {python: {}}
reference: {solution: [solution/weather.py]}
policies: {banned_symbols: [statistics]}

functions:
  median:
    inputs:
      readings: {type: list, of: {type: int, min: -30, max: 40}, min_length: 1, max_length: 9}
  longest_dry_spell:
    inputs:
      rain: {type: list, of: {type: int, min: 0, max: 2}, max_length: 14}
  MovingAverage:
    inputs: {size: int}
    outputs: {result: handle}
  MovingAverage.add:
    inputs: {self: handle, reading: int}
  MovingAverage.value:
    inputs: {self: handle}

parts:
  - name: median
    points: 10
    cases:
      - name: odd and even lengths
        points: 2
        function: median
        calls: ["median([3, 1, 2])", "median([4, 1, 2, 3])"]
      - name: no readings
        points: 2
        function: median
        throws: [ValueError]
        calls: ["median([])"]
      - {name: many medians, points: 6, function: median, generate: {count: 200}}

  - name: longest_dry_spell
    points: 10
    cases:
      - name: short records
        points: 4
        function: longest_dry_spell
        generate: {count: 50, ranges: {rain: {max_length: 5}}}
      - name: long records
        points: 6
        visibility: after_published
        function: longest_dry_spell
        generate: {count: 200}

  - name: MovingAverage
    points: 10
    cases:
      - name: forgets old readings
        points: 6
        function: MovingAverage.value
        calls:
          - a = MovingAverage(2)
          - a.value()
          - a.add(10)
          - a.value()
          - a.add(15)
          - a.value()
          - a.add(-4)
          - a.value()
      - name: two objects share nothing
        points: 4
        function: MovingAverage.value
        calls: [a = MovingAverage(3), b = MovingAverage(3), a.add(1), b.add(7), a.value(), b.value()]
