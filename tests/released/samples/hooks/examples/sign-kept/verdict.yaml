format: 1
status: graded
score: 6
loses: [distance, report]
mistakes: [sign kept, sign printed]
says: [The distance can be negative]
