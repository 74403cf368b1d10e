// Runs the sketch without the Arduino core, so that `referee flash` needs only avr-gcc and avrdude.

#include "referee_board/referee_board.ino"

int main() {
  setup();
  for (;;) loop();
}
