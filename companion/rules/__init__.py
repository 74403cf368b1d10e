"""The rules of every game. Pure: no I/O, clock, randomness, Flask, OpenCV or serial.

Private to Table Referee: programs outside it use the commands and routes.
"""
