# Known mistakes. Their variants are in feedback/.
- name: deck ordered by rank
  tag: deck_create
  variants: [deck_by_rank]
  says: The new deck is grouped by rank instead of by suit
  hint: poker.h says which card is at index 13. Which of your loops changes fastest?
- name: ranks start too low
  tag: deck_create
  variants: [ranks_from_zero, ranks_from_one]
  says: The ranks in the new deck start below 2, so some cards are invalid and no ace is made
  hint: Look up the value of RANK_TWO, and print the rank that you store in cards[0].
- name: aces left out
  tag: deck_create
  variants: [aces_skipped, ace_slots_unfilled]
  says: The new deck has no aces, and four of its slots are never filled
  hint: What is the last rank that your loop reaches?
- name: block too small
  tag: deck_create_blocks
  variants: [struct_too_small, cards_too_small]
  says: deck_create asks for fewer bytes than one of its two blocks needs
  hint: Print each size that you allocate. Is it the size of a pointer, or a count of cards?
- name: leak when allocation fails
  tag: deck_create_without_memory
  variants: [first_block_leaked, other_block_leaked]
  says: When one allocation fails, deck_create returns NULL and leaks the other block
  hint: At each `return NULL`, list what has been allocated so far. Who could still free it?
- name: cards not freed
  tag: deck_free
  variants: [cards_not_freed]
  says: deck_free frees the struct but not its array of cards, which leaks
  hint: Count the allocations that make one deck, and then your calls of free.
- name: struct not freed
  tag: deck_free
  variants: [struct_not_freed]
  says: deck_free frees the array of cards but not the struct, which leaks
  hint: Count the allocations that make one deck, and then your calls of free.
- name: size not lowered
  tag: deck_deal
  variants: [size_kept]
  says: deck_deal returns the top card but leaves it in the deck
  hint: Print d->size before and after a call. Is the change made, and to the caller's deck?
- name: dealt from the bottom
  tag: deck_deal
  variants: [bottom_card_removed, bottom_card_returned]
  says: deck_deal returns the card at index 0, which is the bottom of the deck
  hint: poker.h says at which end of the array the top card is.
- name: deal off by one
  tag: deck_deal
  variants: [slot_above_the_top, slot_below_the_top]
  says: deck_deal returns what is in the slot next to the top card
  hint: Trace a deck of three cards. Which index do you read, and has size changed by then?
- name: T for ten
  tag: card_to_string
  variants: [ten_as_t]
  says: A ten is written as T, not as 10
  hint: Compare your text for a ten with the examples in the handout.
- name: ten as one character
  tag: card_to_string
  variants: [ten_as_colon, ten_as_one, ten_as_zero]
  says: The rank of a ten is written as a single character
  hint: One rank is longer than all the others. Where does its suit have to go?
- name: terminator missing
  tag: card_to_string
  variants: [never_terminated, ten_not_terminated, terminated_in_the_last_byte]
  says: The card's name is not ended, so what the buffer held before shows after it
  hint: How does C know where a string stops? The buffer may hold anything when you get it.
- name: name appended
  tag: card_to_string
  variants: [appended]
  says: The card's name is added after whatever the buffer already held
  hint: The buffer may hold anything when you get it. Where does your first write start?
- name: suit before rank
  tag: card_to_string
  variants: [suit_first]
  says: The suit is written before the rank
  hint: Compare your text with the examples in the handout.
- name: faces as numbers
  tag: card_to_string
  variants: [faces_as_numbers]
  says: Jacks, queens, kings and aces are written as the numbers 11 to 14
  hint: poker.h lists how each rank is spelt.
- name: r % i
  tag: deck_shuffle
  variants: [modulo_i]
  says: The position to swap with is chosen from 0 to i - 1, so no card can stay where it is
  hint: How many positions does the handout allow for j, and how many can your remainder give?
- name: r % size
  tag: deck_shuffle
  variants: [modulo_size]
  says: The position to swap with is chosen from the whole deck at every step
  hint: Which positions does the handout allow for j once i has moved down?
- name: shuffle runs upwards
  tag: deck_shuffle
  variants: [upwards_from_one, upwards_from_zero]
  says: The shuffle walks up from the bottom of the deck
  hint: The order of the steps decides which random number each card gets. Reread it.
- name: last swap missing
  tag: deck_shuffle
  variants: [last_swap_missing]
  says: The shuffle stops one step early, so the bottom two cards may be the wrong way round
  hint: What is the last value of i in the handout, and what is it in your loop?
- name: state read too early
  tag: deck_shuffle
  variants: [read_before_advancing]
  says: Each random number is read before the state is advanced
  hint: Work out the first r for seed 42 by hand, and compare it with yours.
- name: state not carried
  tag: deck_shuffle
  variants: [first_number_reused]
  says: The same random number is used at every step of the shuffle
  hint: Print r at each step. Where is the new state kept from one step to the next?
- name: wrong bits of the state
  tag: deck_shuffle
  variants: [mask_missing, shift_missing, whole_state_used]
  says: The state advances rightly, but r is taken from the wrong bits of it
  hint: Compare your expression for r with the handout's, one operator at a time.
- name: seed ignored
  tag: deck_shuffle
  variants: [always_seed_42]
  says: Every shuffle comes out as for seed 42
  hint: The 42 in the handout is only an example. Where should the state start?
- name: rand() used
  tag: deck_shuffle
  variants: [library_rand]
  says: The shuffle draws its numbers from the C library's rand()
  hint: rand() differs between systems, which is why the handout gives a generator of its own.
- name: dealt cards shuffled in
  tag: deck_shuffle
  variants: [whole_array_shuffled]
  says: All 52 slots are shuffled, even after some cards have been dealt
  hint: Which member of deck_t says how many cards are left?
- name: sorted ascending
  tag: hand_sort
  variants: [all_ascending, ranks_ascending]
  says: The cards are sorted with the lowest rank first
  hint: Trace two cards. In which case does your comparison swap them?
- name: suit order reversed
  tag: hand_sort
  variants: [suits_ascending]
  says: Cards of equal rank are sorted with clubs first instead of spades
  hint: Look up which suit has the highest value in suit_t.
- name: sorted by suit first
  tag: hand_sort
  variants: [suit_before_rank]
  says: The cards are sorted by suit, and by rank only within a suit
  hint: When should your comparison look at the suits at all?
- name: suits not sorted
  tag: hand_sort
  variants: [stable_by_rank, selection_by_rank, exchange_by_rank]
  says: The ranks are in order, but cards of equal rank are not ordered by suit
  hint: What does your comparison say about two cards of one rank?
- name: end card not sorted
  tag: hand_sort
  variants: [last_card_left, first_card_left]
  says: The card at one end of the array never moves, and the others are sorted
  hint: Trace your loops with n = 2. Which indexes do they reach?
- name: one pass only
  tag: hand_sort
  variants: [one_pass]
  says: Neighbours are compared in a single pass, which moves a card forward one place at most
  hint: Trace three cards with the highest last. How often must it move?
- name: wheel missed
  tag: hand_evaluate
  variants: [wheel_missed]
  says: A-2-3-4-5 is not counted as a straight
  hint: An ace has the value 14. What does your test for a straight make of 14, 5, 4, 3, 2?
- name: suited wheel missed
  tag: hand_evaluate
  variants: [suited_wheel_as_flush, suited_wheel_as_straight]
  says: A-2-3-4-5 of one suit is not counted as a straight flush
  hint: Follow that hand through your code. Does it return before both tests are made?
- name: ace-high straight missed
  tag: hand_evaluate
  variants: [ace_high_straight_missed]
  says: 10-J-Q-K-A is not counted as a straight
  hint: What is the highest run that your test can reach, and is the ace always low in it?
- name: wraparound straight
  tag: hand_evaluate
  variants: [every_wraparound, king_to_four]
  says: A run around the ace, such as K-A-2-3-4, is counted as a straight
  hint: An ace can be at either end of a straight. Can your test put it in the middle?
- name: straight by its ends
  tag: hand_evaluate
  variants: [span_of_four]
  says: A hand whose ends are four ranks apart is counted as a straight even when a rank repeats
  hint: Try your test for a straight on 9-8-8-6-5. What else must be true?
- name: straight of four
  tag: hand_evaluate
  variants: [any_four_in_a_row, top_four_in_a_row, low_four_in_a_row]
  says: Four ranks in a row are counted as a straight
  hint: Count the ranks that your test for a straight looks at.
- name: flush of four
  tag: hand_evaluate
  variants: [last_suit_unchecked, first_suit_unchecked, lowest_suit_unchecked]
  says: The suit of one card is never checked, so four cards of a suit can count as a flush
  hint: Write down the indexes that your test for a flush visits.
- name: sorted input assumed
  tag: hand_evaluate
  variants: [straights_must_descend, straights_must_descend_but_the_wheel, straights_must_ascend,
             straights_from_the_end_cards, groups_must_be_neighbours, everything_must_descend,
             everything_must_ascend]
  says: The category is found as if the cards came sorted
  hint: The app sorts its hands first, but other callers need not. Which tests rely on position?
- name: straight flush missed
  tag: hand_evaluate
  variants: [straight_flush_as_flush, straight_flush_as_straight]
  says: A straight flush is given only one of its two categories
  hint: A hand can pass several of your tests. Which one does it meet first?
- name: full house missed
  tag: hand_evaluate
  variants: [full_house_as_three, full_house_as_pair]
  says: A full house is named after only one of its two groups
  hint: A hand can pass several of your tests. Which one does it meet first?
- name: caller's hand sorted
  tag: hand_evaluate_unchanged
  variants: [hand_sorted, hand_sorted_upwards]
  says: hand_evaluate sorts the hand that it is given, which it must leave as it is
  hint: The parameter is const for a reason. Whose cards does your sort move?
- name: wheel as ace-high
  tag: hand_compare
  variants: [wheel_just_below_ace_high, wheel_level_with_ace_high]
  says: A-2-3-4-5 is compared as an ace-high straight
  hint: Which card is the top of that straight, and which one does your tie-break start from?
- name: suited wheel as ace-high
  tag: hand_compare
  variants: [suited_wheel_ace_high]
  says: A-2-3-4-5 of one suit is compared as an ace-high straight flush
  hint: You handle that straight in mixed suits. Does the suited one reach the same code?
- name: ties not broken
  tag: hand_compare
  variants: [category_alone]
  says: Any two hands of one category are called a tie
  hint: poker.h lists what decides within each category. Print the ranks that you compare.
- name: kickers ignored
  tag: hand_compare
  variants: [first_tie_break_alone, groups_alone, groups_or_the_top_card]
  says: Hands that agree on their main ranks are called a tie, whatever their other cards
  hint: Take two hands with the same pair. What does poker.h say is compared next?
- name: last kickers ignored
  tag: hand_compare
  variants: [one_kicker_after_groups, fifth_rank_dropped, fifth_card_dropped]
  says: The comparison stops before the last card, and calls a tie too early
  hint: How many ranks can it take to separate two hands, and how many do you compare?
- name: lowest ranks first
  tag: hand_compare
  variants: [lowest_kicker_first]
  says: Kickers, and the pairs of Two Pair, are compared from the lowest rank up
  hint: Print the ranks in the order in which you compare them, and check it against poker.h.
- name: groups not put first
  tag: hand_compare
  variants: [highest_cards_first, highest_cards_first_in_the_wheel_too]
  says: Within a category the highest cards decide, even when a pair or a three should
  hint: Which wins, a pair of threes with an ace or a pair of eights? What do you compare first?
- name: cards compared as given
  tag: hand_compare
  variants: [cards_as_given]
  says: Within a category the hands are compared position by position, as they come
  hint: The cards may come in any order. In what order does poker.h compare their ranks?
- name: ranks added up
  tag: hand_compare
  variants: [sum_of_ranks, sum_of_ranks_with_a_low_wheel]
  says: Within a category the hand with the greater sum of ranks wins
  hint: Can four middling cards outweigh one higher card? Reread the tie-breaks in poker.h.
- name: ranks packed in base 10
  tag: hand_compare
  variants: [ranks_as_digits, cards_as_digits, category_and_cards_as_digits]
  says: Ranks are weighed like the digits of a decimal number, so a high kicker can win too much
  hint: A digit of a decimal number runs from 0 to 9. How far do ranks run?
- name: full house by its pair
  tag: hand_compare
  variants: [full_house_pair_first, full_house_pair_alone, full_house_highest_first]
  says: The pair of a full house can decide before its three does
  hint: Which wins, 4-4-4-2-2 or 3-3-3-A-A? Check which rank you compare first.
- name: lower pair first
  tag: hand_compare
  variants: [lower_pair_first]
  says: In Two Pair, the lower pair is compared before the higher one
  hint: Print the two pairs in the order in which your code finds them.
- name: suits break ties
  tag: hand_compare
  variants: [suit_of_the_first_card, suit_of_the_top_card, suits_of_the_sorted_cards]
  says: Suits decide between hands that should tie
  hint: Suits matter in hand_sort and never here. Does any comparison look at them?
- name: never a tie
  tag: hand_compare
  variants: [ties_go_to_a, ties_go_to_b]
  says: A tie is always given to the same hand
  hint: What do you return when no comparison finds a difference?
- name: never negative
  tag: hand_compare
  variants: [losses_as_ties, losses_as_wins]
  says: The result is never negative, so hand b never wins
  hint: There are three results to tell apart. What values can your expression have?
- name: sign reversed
  tag: hand_compare
  variants: [sign_reversed]
  says: The sign of the result is the wrong way round
  hint: Check in poker.h which hand a positive result stands for.
- name: caller's hands sorted
  tag: hand_compare_unchanged
  variants: [hands_sorted, hands_sorted_within_a_category]
  says: hand_compare sorts the hands that it is given, which it must leave as they are
  hint: The parameters are const for a reason. Whose cards does your sort move?
