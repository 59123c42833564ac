format: 1
score: 30
