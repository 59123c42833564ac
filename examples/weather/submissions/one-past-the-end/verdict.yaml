format: 1
score: 24
loses: [median]
says: [IndexError, "weather.py:12"]
