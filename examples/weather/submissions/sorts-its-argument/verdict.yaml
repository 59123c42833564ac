format: 1
score: 22
loses: [median]
says: ["changes its argument"]
