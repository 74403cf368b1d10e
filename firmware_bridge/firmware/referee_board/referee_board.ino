// Table Referee's board, for an Uno or Nano (ATmega328P at 16 MHz). It stamps; the host decides.
//
//   D2..D7  buzzers or home pads 1..6, each to GND
//   A0..A5  animal pads 1..6: a switch to GND that the animal holds closed, or a sensor
//   D8      a button to GND that rolls both dice
//
// All six buzzers share one port and are read in one instruction, so no seat is looked at first.
// Serial and millis() are not used: their interrupts would delay a stamp.

#ifndef __AVR_ATmega328P__
#error "This sketch needs an Uno R3 or a classic Nano. An Uno R4 or a Nano Every has another chip."
#endif

#include <avr/interrupt.h>
#include <avr/io.h>
#include <stdlib.h>
#include <string.h>

const uint8_t INPUTS = 6;
const uint8_t BUZZER_PINS = 0b11111100;  // on port D
const uint8_t FIRST_BUZZER = 2;
const uint8_t PAD_PINS = 0b00111111;  // on port C
const uint8_t ROLL_PIN = 0b00000001;  // on port B

// Microseconds.
const uint32_t BOUNCE = 20000;  // a contact must lie still this long before it counts again
const uint32_t HOLD = 1500000;
const uint32_t STUCK = 10000000;
const uint32_t HEARTBEAT = 500000;
const uint32_t LEVELS_EVERY = 100000;
const uint32_t LEVELS_FOR = 3000000;

// ---- The clock: Timer1 counts half microseconds ----

volatile uint32_t overflows;

ISR(TIMER1_OVF_vect) { overflows++; }

// Interrupts must be off.
static inline __attribute__((always_inline)) uint32_t laps(uint16_t ticks) {
  return overflows + ((TIFR1 & _BV(TOV1)) && ticks < 0x8000);
}

static uint32_t toMicros(uint32_t lap, uint16_t ticks) { return lap << 15 | ticks >> 1; }

static uint32_t now() {
  cli();
  uint16_t ticks = TCNT1;
  uint32_t lap = laps(ticks);
  sei();
  return toMicros(lap, ticks);
}

// ---- First edges ----
// A pin that fires is taken out of its interrupt's mask until it has settled. Bounce therefore
// costs no time, and the queue holds at most one edge a pin.

struct Edge {
  uint8_t buzzers, pads;
  uint16_t ticks;
  uint32_t lap;
};

const uint8_t EDGES = 16;
volatile Edge edges[EDGES];
volatile uint8_t edgesIn;
uint8_t edgesOut;
volatile uint8_t padsUp;  // as last reported

static inline __attribute__((always_inline)) void queueEdge(uint8_t buzzers, uint8_t pads,
                                                            uint16_t ticks) {
  if (!(buzzers | pads)) return;
  volatile Edge &edge = edges[edgesIn];
  edge.buzzers = buzzers;
  edge.pads = pads;
  edge.ticks = ticks;
  edge.lap = laps(ticks);
  edgesIn = (edgesIn + 1) % EDGES;
}

ISR(PCINT2_vect) {
  uint8_t hit = ~PIND & PCMSK2;
  uint16_t ticks = TCNT1;
  PCMSK2 &= ~hit;
  queueEdge(hit, 0, ticks);
}

ISR(PCINT1_vect) {
  uint8_t moved = (PINC ^ padsUp) & PCMSK1;
  uint16_t ticks = TCNT1;
  PCMSK1 &= ~moved;
  queueEdge(0, moved, ticks);
}

// ---- Lines out: buffered, and fed to the port from the loop ----

const uint8_t LONGEST_LINE = 48;
char outbox[256];  // the 8-bit indices wrap by themselves
uint8_t outboxIn, outboxOut;
uint8_t sum;
bool lineFits;
uint32_t eventCount;

static void put(char letter) {
  sum ^= letter;
  if (lineFits) outbox[outboxIn++] = letter;
}

static void put(const char *text) {
  while (*text) put(*text++);
}

// A line that finds no room is dropped whole. The heartbeat's count tells the host.
static void beginLine(const char *word) {
  lineFits = (uint8_t)(outboxOut - outboxIn - 1) >= LONGEST_LINE;
  sum = 0;
  put(word);
}

static void putNumber(uint32_t number) {
  char digits[11];
  put(' ');
  put(ultoa(number, digits, 10));
}

static void endLine() {
  const uint8_t whole = sum;
  put('*');
  put("0123456789ABCDEF"[whole >> 4]);
  put("0123456789ABCDEF"[whole & 15]);
  put('\n');
}

static void sendEvent(const char *word, uint8_t input, const char *detail, uint32_t stamp) {
  eventCount++;
  beginLine(word);
  putNumber(input + 1);
  put(detail);
  putNumber(stamp);
  endLine();
}

static void feedPort() {
  if (outboxOut != outboxIn && (UCSR0A & _BV(UDRE0))) UDR0 = outbox[outboxOut++];
}

// ---- Buzzers ----

enum Press { ARMED, PRESSED, HELD, JAMMED };

struct Buzzer {
  Press state;
  uint32_t hit, lastDown;
} buzzers[INPUTS];

static void tendBuzzer(uint8_t seat, uint32_t time) {
  Buzzer &buzzer = buzzers[seat];
  const uint8_t pin = _BV(seat + FIRST_BUZZER);
  if (buzzer.state == ARMED) return;
  if (PIND & pin) {
    if (time - buzzer.lastDown < BOUNCE) return;
    buzzer.state = ARMED;
    cli();
    PCMSK2 |= pin;
    sei();
    return;
  }
  buzzer.lastDown = time;
  if (buzzer.state == PRESSED && time - buzzer.hit >= HOLD) {
    buzzer.state = HELD;
    sendEvent("HOLD", seat, "", time);
  } else if (buzzer.state == HELD && time - buzzer.hit >= STUCK) {
    buzzer.state = JAMMED;
    beginLine("STUCK");
    putNumber(seat + 1);
    endLine();
  }
}

// ---- Animal pads ----

struct Pad {
  bool analogue, armed, wasHigh;
  int16_t level, up, down;
  uint32_t stirred;
} pads[INPUTS];

static void movePad(uint8_t pad, uint32_t stamp) {
  padsUp ^= _BV(pad);
  pads[pad].armed = false;
  pads[pad].stirred = stamp;
  sendEvent("PAD", pad, padsUp & _BV(pad) ? " UP" : " DOWN", stamp);
}

static void tendSwitch(uint8_t index, uint32_t time) {
  Pad &pad = pads[index];
  if (pad.analogue) return;
  const bool high = PINC & _BV(index);
  if (high != pad.wasHigh) pad.stirred = time;
  pad.wasHigh = high;
  if (time - pad.stirred < BOUNCE) return;
  if (high != bool(padsUp & _BV(index))) {
    movePad(index, pad.stirred);  // it moved again while it was settling
  } else if (!pad.armed) {
    pad.armed = true;
    cli();
    PCMSK1 |= _BV(index);
    sei();
  }
}

// Takes one finished conversion and starts the next, so the loop never waits for one.
static void tendSensors(uint32_t time) {
  if (ADCSRA & _BV(ADSC)) return;
  const uint8_t index = ADMUX & 7;
  Pad &pad = pads[index];
  pad.level = ADC;
  ADMUX = _BV(REFS0) | (index + 1) % INPUTS;
  ADCSRA |= _BV(ADSC);
  if (!pad.analogue || time - pad.stirred < BOUNCE) return;
  const bool isUp = padsUp & _BV(index);
  const int16_t limit = isUp ? pad.down : pad.up;
  const bool mustRise = (pad.up > pad.down) != isUp;
  if (mustRise ? pad.level >= limit : pad.level <= limit) movePad(index, time);
}

static void reportEdge() {
  if (edgesOut == edgesIn) return;
  const volatile Edge &edge = edges[edgesOut];
  const uint32_t stamp = toMicros(edge.lap, edge.ticks);
  for (uint8_t input = 0; input < INPUTS; input++) {
    if (edge.buzzers & _BV(input + FIRST_BUZZER)) {
      buzzers[input].state = PRESSED;
      buzzers[input].hit = buzzers[input].lastDown = stamp;
      sendEvent("BUZZ", input, "", stamp);
    }
    if (edge.pads & _BV(input) && !pads[input].analogue) movePad(input, stamp);
  }
  edgesOut = (edgesOut + 1) % EDGES;
}

// ---- The roll button ----

uint32_t churn = 1;  // stirred on every pass, so the moment of the press decides the roll
uint32_t rollLastDown;

static void tendRoll(uint32_t time) {
  churn ^= churn << 13;
  churn ^= churn >> 17;
  churn ^= churn << 5;
  if (PINB & ROLL_PIN) return;
  if (time - rollLastDown >= BOUNCE) {
    const uint8_t roll = (churn ^ time) % 36;
    const char black[] = {' ', char('1' + roll % 6), 0};
    sendEvent("DICE", roll / 6, black, time);
  }
  rollLastDown = time;
}

// ---- Orders from the host: ANALOGUE PAD UP DOWN, SWITCH PAD, LEVELS ----

volatile char inbox[256];
volatile uint8_t inboxIn;
uint8_t inboxOut;
bool levelsWanted;
uint32_t levelsAsked;

ISR(USART_RX_vect) { inbox[inboxIn++] = UDR0; }

static void obey(char *order, uint32_t time) {
  char *star = strchr(order, '*');
  if (!star) return;
  uint8_t check = strtol(star + 1, NULL, 16);
  for (const char *letter = order; letter < star; letter++) check ^= *letter;
  if (check) return;
  if (!strncmp(order, "LEVELS", 6)) {
    levelsWanted = true;
    levelsAsked = time;
    return;
  }
  const bool analogue = !strncmp(order, "ANALOGUE ", 9);
  if (!analogue && strncmp(order, "SWITCH ", 7)) return;
  char *rest = strchr(order, ' ');
  const uint8_t index = strtol(rest, &rest, 10) - 1;
  if (index >= INPUTS) return;
  cli();
  PCMSK1 &= ~_BV(index);
  sei();
  Pad &pad = pads[index];
  pad.analogue = analogue;
  pad.armed = false;
  pad.up = strtol(rest, &rest, 10);
  pad.down = strtol(rest, &rest, 10);
}

static void readOrders(uint32_t time) {
  static char order[32];
  static uint8_t length;
  if (inboxOut == inboxIn) return;
  const char letter = inbox[inboxOut++];
  if (letter != '\n') {
    if (length < sizeof order - 1) order[length++] = letter;
    return;
  }
  order[length] = 0;
  length = 0;
  obey(order, time);
}

// ---- Regular reports ----

static void report(uint32_t time) {
  static uint32_t lastBeat, lastLevels;
  if (time - lastBeat >= HEARTBEAT) {
    lastBeat = time;
    beginLine("TICK");
    putNumber(time);
    putNumber(eventCount);
    endLine();
  }
  levelsWanted &= time - levelsAsked < LEVELS_FOR;
  if (levelsWanted && time - lastLevels >= LEVELS_EVERY) {
    lastLevels = time;
    beginLine("LEVELS");
    for (uint8_t pad = 0; pad < INPUTS; pad++) putNumber(pads[pad].level);
    putNumber((~PIND & BUZZER_PINS) >> FIRST_BUZZER);
    endLine();
  }
}

void setup() {
  PORTD |= BUZZER_PINS;  // pull-ups
  PORTC |= PAD_PINS;
  PORTB |= ROLL_PIN;

  TIMSK0 = 0;
  TCCR1A = 0;
  TCCR1B = _BV(CS11);
  TIMSK1 = _BV(TOIE1);

  UCSR0A = _BV(U2X0);
  UBRR0 = 16;  // 115200 baud
  UCSR0B = _BV(TXEN0) | _BV(RXEN0) | _BV(RXCIE0);

  ADMUX = _BV(REFS0);
  ADCSRA = _BV(ADEN) | _BV(ADSC) | 7;  // a 125 kHz converter clock
  sei();

  while (now() < BOUNCE) continue;  // the pull-ups charge the wires
  padsUp = PINC & PAD_PINS;
  // Each buzzer is armed once it is seen released.
  for (uint8_t seat = 0; seat < INPUTS; seat++) buzzers[seat].state = HELD;
  PCICR = _BV(PCIE1) | _BV(PCIE2);

  UDR0 = '\n';  // ends whatever the bootloader left on the line
  beginLine("HELLO 1 table-referee");
  endLine();
}

// Each pass tends one input, which keeps it shorter than the port takes to send a byte.
void loop() {
  static uint8_t input;
  reportEdge();
  feedPort();
  if (edgesOut != edgesIn) return;
  const uint32_t time = now();
  input = (input + 1) % INPUTS;
  tendBuzzer(input, time);
  tendSwitch(input, time);
  tendSensors(time);
  tendRoll(time);
  readOrders(time);
  report(time);
}
