format: 1
score: 6
says: [The order of the numbers matters]
loses: [distance, report]
