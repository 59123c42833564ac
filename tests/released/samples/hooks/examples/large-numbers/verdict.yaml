format: 1
at_least: 5
at_most: 7
says: [Only large numbers go wrong]
loses: [distance, report]
