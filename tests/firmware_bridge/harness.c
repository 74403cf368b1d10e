// Runs a compiled sketch in simavr, with its UART on a terminal and its pins driven from stdin.
//
//   harness SKETCH.elf TERMINAL_FD
//
//   pin PORT BIT LEVEL    drive a pin; all start high, as their pull-ups would leave them
//   adc CHANNEL MILLIVOLTS
//   run MICROSECONDS      may be fractional
//   sync                  answers with the number of bytes sent so far

#include <fcntl.h>
#include <simavr/avr_adc.h>
#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CYCLES_PER_US 16
#define CYCLES_PER_BYTE (87 * CYCLES_PER_US)

static avr_t *avr;
static int terminal;
static unsigned long sent;
static unsigned char levels[3];  // ports B, C and D

static void transmit(avr_irq_t *irq, uint32_t value, void *unused) {
  unsigned char byte = value;
  sent += write(terminal, &byte, 1) == 1;
}

static avr_cycle_count_t receive(avr_t *avr, avr_cycle_count_t when, void *unused) {
  unsigned char byte;
  if (read(terminal, &byte, 1) != 1) return when + 10 * CYCLES_PER_BYTE;
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_INPUT), byte);
  return when + 2 * CYCLES_PER_BYTE;
}

// Declared as external too, or the simulated pull-up would override a closed switch.
static void drive(char port, int bit, int level) {
  unsigned char *pins = &levels[port - 'B'];
  *pins = (*pins & ~(1 << bit)) | level << bit;
  avr_ioport_external_t outside = {.name = port, .mask = 0xff, .value = *pins};
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL(port), &outside);
  avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(port), bit), level);
}

int main(int count, char **arguments) {
  elf_firmware_t firmware = {0};
  FILE *answers = fdopen(dup(STDOUT_FILENO), "w");
  dup2(STDERR_FILENO, STDOUT_FILENO);  // simavr chats on stdout
  if (count != 3 || elf_read_firmware(arguments[1], &firmware)) return 2;
  terminal = atoi(arguments[2]);
  if (fcntl(terminal, F_SETFL, O_NONBLOCK)) return 2;
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  firmware.frequency = CYCLES_PER_US * 1000000;
  firmware.vcc = firmware.avcc = firmware.aref = 5000;
  avr_load_firmware(avr, &firmware);

  uint32_t flags = 0;
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_t *output = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT);
  avr_irq_register_notify(output, transmit, NULL);
  avr_cycle_timer_register(avr, CYCLES_PER_BYTE, receive, NULL);
  for (char port = 'B'; port <= 'D'; port++)
    for (int bit = 0; bit < 8; bit++) drive(port, bit, 1);

  char line[80], port;
  int a, b;
  double micros, until = 0;
  while (fgets(line, sizeof line, stdin)) {
    if (sscanf(line, "pin %c %d %d", &port, &a, &b) == 3) {
      drive(port, a, b);
    } else if (sscanf(line, "adc %d %d", &a, &b) == 2) {
      avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_ADC_GETIRQ, a), b);
    } else if (sscanf(line, "run %lf", &micros) == 1) {
      until += micros * CYCLES_PER_US;
      while (avr->cycle < until)
        if (avr_run(avr) == cpu_Crashed) return 1;
    } else {
      fprintf(answers, "%lu\n", sent);
      fflush(answers);
    }
  }
  return 0;
}
