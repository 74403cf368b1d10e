"""The print kit: corner tags, zone mats, stickers, and stand-in pieces of our own drawing."""
