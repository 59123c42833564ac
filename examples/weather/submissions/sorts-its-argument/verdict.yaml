format: 1
score: 24
loses: [median]
says: [changes its argument]
