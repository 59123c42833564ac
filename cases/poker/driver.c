/* Calls the student's functions for each entry of `functions` in assignment.yaml.
 *
 * Cards, hands and decks are made and freed here, so that one wrong function cannot fail the
 * cases of another. No pointer from the student's code is followed until it is known to be live.
 */
#include <stdlib.h>
#include <string.h>

#include "grader.h"
#include "poker.h"

#define SUIT_COUNT 4
#define CARDS_BYTES (DECK_SIZE * sizeof(card_t))
#define NAME_BYTES 4
#define MAX_ALLOCATIONS 200

/* These follow the enums of the same names under `types`. */
enum { NOT_A_CARD = DECK_SIZE };
enum returned { A_DECK, NO_DECK, DECK_NOT_ON_HEAP, CARDS_NOT_ON_HEAP };
enum block { BIG_ENOUGH, TOO_SMALL, NOT_A_BLOCK };
enum second_deck { LIKE_THE_FIRST, SHARED_WITH_THE_FIRST, UNLIKE_THE_FIRST };
enum allocation { NONE, FIRST, SECOND, ANY_LATER };
enum winner { A_WINS, TIE, B_WINS };

static card_t card_numbered(unsigned int number) {
    card_t card = {(rank_t)(RANK_TWO + number / SUIT_COUNT), (suit_t)(number % SUIT_COUNT)};
    return card;
}

static int number_of(card_t card) {
    unsigned int rank = (unsigned int)card.rank - RANK_TWO;
    unsigned int suit = (unsigned int)card.suit;
    if (rank > RANK_ACE - RANK_TWO || suit >= SUIT_COUNT) {
        return NOT_A_CARD;
    }
    return (int)(rank * SUIT_COUNT + suit);
}

/* In memory of just their size, so that the memory tools see a step past either end. */
static card_t *read_cards(int count) {
    card_t *cards = grader_scratch((size_t)count * sizeof *cards);
    for (int i = 0; i < count; i++) {
        cards[i] = card_numbered((unsigned int)grader_int());
    }
    return cards;
}

static void put_cards(const card_t *cards, int count) {
    grader_put_int(count);
    for (int i = 0; i < count; i++) {
        grader_put_int(number_of(cards[i]));
    }
}

/* As in a deck that has been dealt from, the slots past `size` hold the missing cards. */
static deck_t *make_deck(const card_t *cards, int count, int size) {
    deck_t *deck = malloc(sizeof *deck);
    *deck = (deck_t){malloc(CARDS_BYTES), size, DECK_SIZE};
    char present[DECK_SIZE] = {0};
    for (int i = 0; i < count; i++) {
        deck->cards[i] = cards[i];
        present[number_of(cards[i])] = 1;
    }
    for (unsigned int number = 0; number < DECK_SIZE && count < DECK_SIZE; number++) {
        if (!present[number]) {
            deck->cards[count++] = card_numbered(number);
        }
    }
    return deck;
}

static deck_t *read_deck(void) {
    int size = (int)grader_int();
    return make_deck(read_cards(size), size, size);
}

static int is_live(const void *pointer) {
    return pointer != NULL && grader_is_block(pointer, 0);
}

static void release(void *pointer) {
    if (is_live(pointer)) {
        free(pointer);
    }
}

static void release_deck(deck_t *deck) {
    if (is_live(deck)) {
        release(deck->cards);
        release(deck);
    }
}

static int has_its_cards(const deck_t *deck) {
    return is_live(deck) && is_live(deck->cards) && grader_is_block(deck->cards, CARDS_BYTES);
}

/* The cards that are left, the size and the capacity. */
static void put_deck(const deck_t *deck) {
    if (has_its_cards(deck)) {
        int size = deck->size;
        put_cards(deck->cards, size < 0 ? 0 : size > DECK_SIZE ? DECK_SIZE : size);
    } else {
        grader_put_null();
    }
    grader_put_int(is_live(deck) ? deck->size : 0);
    grader_put_int(is_live(deck) ? deck->capacity : 0);
}

/* Blocks that are too small, or one block for both, still count as a deck here: only the case
 * about blocks and the memory cases charge for those. */
static enum returned describe(const deck_t *deck) {
    if (!is_live(deck)) {
        return deck == NULL ? NO_DECK : DECK_NOT_ON_HEAP;
    }
    int cards_follow = (const void *)deck->cards == (const void *)(deck + 1) &&
                       grader_is_block(deck, sizeof *deck + CARDS_BYTES);
    return is_live(deck->cards) || cards_follow ? A_DECK : CARDS_NOT_ON_HEAP;
}

static enum block describe_block(const void *pointer, size_t size) {
    if (!is_live(pointer)) {
        return NOT_A_BLOCK;
    }
    return grader_is_block(pointer, size) ? BIG_ENOUGH : TOO_SMALL;
}

GRADER_FUNCTION(deck_create) {
    deck_t *deck = deck_create();
    if (describe(deck) == A_DECK) {
        put_cards(deck->cards, DECK_SIZE);
    } else {
        grader_put_null();
    }
    grader_put_int(describe(deck));
    release_deck(deck);
}

GRADER_FUNCTION(deck_create_counts) {
    deck_t *deck = deck_create();
    grader_put_int(is_live(deck) ? deck->size : 0);
    grader_put_int(is_live(deck) ? deck->capacity : 0);
    grader_put_int(describe(deck));
    release_deck(deck);
}

GRADER_FUNCTION(deck_create_blocks) {
    size_t before = grader_live_blocks();
    deck_t *deck = deck_create();
    grader_put_int(describe_block(deck, sizeof *deck));
    grader_put_int(describe_block(is_live(deck) ? deck->cards : NULL, CARDS_BYTES));
    grader_put_int((long long)grader_live_blocks() - (long long)before);
    release_deck(deck);
}

static enum second_deck compare_decks(const deck_t *first, const deck_t *second) {
    if (describe(first) != A_DECK || describe(second) != A_DECK) {
        return UNLIKE_THE_FIRST;
    }
    if (first->cards == second->cards) {
        return SHARED_WITH_THE_FIRST;
    }
    int alike = first->size == second->size && first->capacity == second->capacity &&
                memcmp(first->cards, second->cards, CARDS_BYTES) == 0;
    return alike ? LIKE_THE_FIRST : UNLIKE_THE_FIRST;
}

GRADER_FUNCTION(deck_create_twice) {
    deck_t *first = deck_create();
    deck_t *second = deck_create();
    grader_put_int(compare_decks(first, second));
    release_deck(first);
    release_deck(second);
}

typedef struct {
    int allocation_failed;
    enum returned returned;
    long long blocks_leaked;
} attempt_t;

static attempt_t create_with_failure(size_t nth) {
    size_t before = grader_live_blocks();
    grader_fail_allocation(nth);
    deck_t *deck = deck_create();
    attempt_t attempt = {grader_allocation_failed(), describe(deck), 0};
    grader_fail_allocation(0);
    release_deck(deck);
    attempt.blocks_leaked = (long long)grader_live_blocks() - (long long)before;
    return attempt;
}

/* The first attempt that goes wrong. Most solutions make no third allocation, and so pass. */
static attempt_t create_with_each_later_failure(void) {
    for (size_t nth = ANY_LATER; nth <= MAX_ALLOCATIONS; nth++) {
        attempt_t attempt = create_with_failure(nth);
        if (!attempt.allocation_failed) {
            break;
        }
        if (attempt.returned != NO_DECK || attempt.blocks_leaked != 0) {
            return attempt;
        }
    }
    return (attempt_t){0, NO_DECK, 0};
}

GRADER_FUNCTION(deck_create_without_memory) {
    size_t nth = (size_t)grader_int();
    attempt_t attempt =
        nth == ANY_LATER ? create_with_each_later_failure() : create_with_failure(nth);
    grader_put_int(attempt.returned);
    grader_put_int(attempt.blocks_leaked);
}

GRADER_FUNCTION(deck_free) {
    deck_t *deck = make_deck(NULL, 0, (int)grader_int());
    card_t *cards = deck->cards;
    deck_free(deck);
    grader_put_int(is_live(deck));
    grader_put_int(is_live(cards));
    release(cards);
    release(deck);
}

GRADER_FUNCTION(deck_free_null) {
    deck_free(NULL);
    grader_put_int(1);
}

GRADER_FUNCTION(deck_deal) {
    deck_t *deck = read_deck();
    grader_put_int(number_of(deck_deal(deck)));
    put_deck(deck);
    release_deck(deck);
}

GRADER_FUNCTION(card_to_string) {
    card_t card = card_numbered((unsigned int)grader_int());
    const char *before = grader_string(0);
    char *buffer = grader_scratch(NAME_BYTES);
    for (int i = 0; i < NAME_BYTES; i++) {
        buffer[i] = *before != '\0' ? *before++ : '\0';
    }
    card_to_string(card, buffer);
    grader_put_text(buffer, NAME_BYTES);
}

GRADER_FUNCTION(deck_shuffle) {
    deck_t *deck = read_deck();
    unsigned int seed = (unsigned int)grader_uint();
    int size = deck->size;
    size_t dealt_bytes = (size_t)(DECK_SIZE - size) * sizeof(card_t);
    card_t dealt[DECK_SIZE];
    memcpy(dealt, deck->cards + size, dealt_bytes);
    deck_shuffle(deck, seed);
    put_deck(deck);
    grader_put_int(!has_its_cards(deck) || memcmp(dealt, deck->cards + size, dealt_bytes) != 0);
    release_deck(deck);
}

GRADER_FUNCTION(hand_sort) {
    int count = (int)grader_int();
    card_t *cards = read_cards(count);
    hand_sort(cards, count);
    put_cards(cards, count);
}

GRADER_FUNCTION(hand_sort_first) {
    int count = (int)grader_int();
    card_t *cards = read_cards(count);
    hand_sort(cards, (int)grader_int());
    put_cards(cards, count);
}

GRADER_FUNCTION(hand_evaluate) {
    grader_put_int((int)hand_evaluate(read_cards(HAND_SIZE)));
}

GRADER_FUNCTION(hand_evaluate_unchanged) {
    card_t *hand = read_cards(HAND_SIZE);
    hand_evaluate(hand);
    put_cards(hand, HAND_SIZE);
}

GRADER_FUNCTION(hand_compare) {
    card_t *a = read_cards(HAND_SIZE);
    card_t *b = read_cards(HAND_SIZE);
    int result = hand_compare(a, b);
    grader_put_int(result > 0 ? A_WINS : result < 0 ? B_WINS : TIE);
}

GRADER_FUNCTION(hand_compare_unchanged) {
    card_t *a = read_cards(HAND_SIZE);
    card_t *b = read_cards(HAND_SIZE);
    hand_compare(a, b);
    put_cards(a, HAND_SIZE);
    put_cards(b, HAND_SIZE);
}
