"""What a game is written against. Pure: no I/O, clock, randomness, Flask, OpenCV or serial."""
