"""The compiled sketch in simavr, with its UART on a pseudo-terminal."""

import os
import select
import shutil
import subprocess
from pathlib import Path

from tests.support import lacking


def build_harness(folder):
    source, program = Path(__file__).with_name("harness.c"), Path(folder, "harness")
    if not (shutil.which("avr-g++") and Path("/usr/include/simavr/sim_avr.h").exists()):
        lacking("avr-gcc or simavr")
    subprocess.run(["gcc", "-O2", source, "-lsimavr", "-o", program], check=True)
    return program


class Chip:
    """Time passes only when the test says so. Every animal starts on its pad."""

    def __init__(self, harness, binary, terminal):
        self._process = subprocess.Popen(
            [harness, binary, str(terminal.board)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=[terminal.board],
            text=True,
        )
        self._terminal, self._read = terminal, 0
        for pad in range(1, 7):
            self.pad(pad, up=False)

    def close(self):
        self._process.communicate()

    def buzzer(self, seat, down):
        self._order(f"pin D {seat + 1} {int(not down)}")

    def pad(self, pad, up):
        self._order(f"pin C {pad - 1} {int(up)}")

    def sensor(self, pad, level):
        self._order(f"adc {pad - 1} {round(level * 5000 / 1023)}")

    def roll_button(self, down):
        self._order(f"pin B 0 {int(not down)}")

    def run(self, micros):
        self._order(f"run {micros}")

    def sync(self):
        """Waits until the orders are carried out. Returns the bytes sent since the start."""
        self._order("sync")
        self._process.stdin.flush()
        return int(self._process.stdout.readline())

    def output(self):
        """For a test that reads the port itself."""
        sent, chunk = self.sync(), b""
        while self._read + len(chunk) < sent:
            assert select.select([self._terminal.port], [], [], 30)[0]
            chunk += os.read(self._terminal.port, 4096)
        self._read = sent
        return chunk

    def _order(self, line):
        self._process.stdin.write(line + "\n")
