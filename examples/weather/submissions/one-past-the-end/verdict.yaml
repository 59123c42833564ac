format: 1
score: 22
loses: [median]
says: [IndexError, "weather.py:12"]
