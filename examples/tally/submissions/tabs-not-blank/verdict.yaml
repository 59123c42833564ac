format: 1
score: 76
loses: [count_words]
