"""What runs inside the sandbox, in the assignment's interpreter: Python 3.8 or later.

Each import here is paid for by every run, so these modules import little: not even pathlib.
"""
