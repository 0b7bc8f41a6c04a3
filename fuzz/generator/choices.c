#include "fuzz/generator/choices.h"

enum { ALIGNMENT = 32 };

Choices choices_for_program(uint64_t seed, uint64_t index) {
    Random campaign = {seed};
    Random program = {random_next(&campaign) ^ index};
    return (Choices){.random = {random_next(&program)}};
}

uint32_t choose_from_bytes(Choices *choices, uint32_t bound) {
    uint32_t value = 0;
    for (uint32_t rest = bound - 1; rest && !choices_ran_out(choices); rest >>= 8) {
        value = value << 8 | (uint8_t)choices->bytes.bytes[choices->position++];
    }
    return value % bound;
}

uint64_t choose_bits(Choices *choices) {
    uint64_t bits = 0;
    for (int part = 0; part < 4; part++) {
        bits = bits << 16 | choose(choices, 1U << 16);
    }
    return bits;
}

void choices_align(Choices *choices) {
    choices->position = (choices->position + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}
