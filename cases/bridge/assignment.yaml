format: 1
name: bridge
title: Bridge hands
points: 100
seed: 152

starter: starter
examples: ../../examples/bridge
generators: generators.py
reader: reader
feedback: feedback.py
reference:
  python: ../../reference/bridge.py
  solution: [../../reference/bridge.cpp]

# The handout dates from Visual C++, so whatever that compiler accepts should build here.
build:
  cpp: {compiler: g++, family: gcc, version: 12, substitutes: [clang++], flags: [-std=gnu++17]}
  c: {compiler: gcc, family: gcc, version: 12, substitutes: [clang], flags: [-std=gnu17]}
  link_flags: [-lm]
  first_year_habits: true

policies:
  warnings: ignore
  ending: ignore
  file_names_ignore_case: true

parts:
  - name: Points
    points: 50
    case_files: [whole_deals.yaml, voids.yaml, singletons.yaml, seeded_deals.yaml]

  - name: Display
    points: 30
    case_files: [display.yaml]

  - name: Structure
    points: 20
    cases:
      - name: "structure: a card is a global struct type"
        points: 8
        rule:
          requires: struct
          at_file_scope: true
          struct: &card
            noun: card
            members: ['rank|face|val|num|pip|denom|kind|^[rfv]$', 'suit|^s$']
            named: card
            not_named: player|hand|seat|deck|deal|table|game|score|point|total|result|count|stat|node
            array_lengths: [13, 14, 52, 53]
          hint: Declare it outside all functions, with a member for the rank and one for the suit.
      - name: "structure: the hands are arrays"
        points: 6
        rule:
          requires: array
          struct: *card
          or_named: hand(?!l)|cards|deck|north|south|east|west
          hint: Keep the 13 cards of a hand in an array, a `std::array` or a `std::vector`.
      - name: "structure: a struct is passed to a function"
        points: 6
        rule:
          requires: struct_argument
          hint: Call a function of your own that takes a struct, such as one that scores a card.

  - name: Suits from highest to lowest
    points: 10
    extra_credit: true
    case_files: [sorted.yaml]

mistakes:
  - name: singleton ace gets the extra point
    tag: points
    variants: [singleton_ace_rewarded]
    says: An ace that is alone in its suit is scored 5 instead of 4
    hint: The handout lists the cards that count as face cards. Compare its list with yours.
  - name: singleton face cards get the extra point
    tag: points
    variants: [every_singleton_rewarded]
    says: A face card that is alone in its suit gets an extra point
    hint: Read rule 2 to its end. It sets two conditions.
  - name: singleton jack gets the extra point
    tag: points
    variants: [singleton_jack_rewarded]
    says: A jack that is alone in its suit is scored 2 instead of 1
    hint: Check the comparison that separates the face cards from the others, at its boundary.
  - name: ten taken for a face card
    tag: points
    variants: [singleton_ten_unrewarded, ten_worth_a_point]
    says: The ten is treated as a face card
    hint: In the file the ten is a letter, like the face cards. Which tests in your code see that?
  - name: singletons not counted
    tag: points
    variants: [singletons_unrewarded]
    says: A small card that is alone in its suit gets no extra point
    hint: Work out rule 2 by hand for this deal, and print what your program counts for each suit.
  - name: void worth the wrong amount
    tag: points
    variants: [void_worth_three, void_worth_one]
    says: A suit without cards is not scored as the handout says
    hint: Books on bridge count a void differently from rule 3 of the handout.
  - name: voids not counted
    tag: points
    variants: [voids_unrewarded]
    says: A suit without cards gets no extra points
    hint: A loop over the cards of a hand never meets a suit that has none.
  - name: short suits not counted
    tag: points
    variants: [face_cards_only]
    says: Only the face cards are counted, and neither singletons nor voids
    hint: The handout has three rules for the points. Check that all three reach the total.
  - name: only one short suit counted
    tag: points
    variants: [one_void_and_one_singleton, first_short_suit_only, best_short_suit_only]
    says: A hand with several short suits is rewarded for only one of them
    hint: Rules 2 and 3 apply to each suit. See whether one test keeps the next from running.
  - name: doubletons get a point
    tag: points
    variants: [doubleton_rewarded]
    says: A suit of two cards gets an extra point
    hint: Books on bridge reward that, but the handout has its own rules. Use only those.
  - name: textbook points for short suits
    tag: points
    variants: [textbook_shortness, textbook_small_singletons, textbook_without_doubletons]
    says: Short suits are scored by the textbook's rule (void 3, singleton 2, doubleton 1)
    hint: The handout has its own rules for voids and singletons, and none for doubletons.
  - name: textbook points for long suits
    tag: points
    variants: [long_suits_instead, long_suits_as_well, long_suits_and_textbook_shortness]
    says: Long suits are scored by the textbook's rule (a point for each card past the fourth)
    hint: The handout gives nothing for a long suit. Use only its three rules.
  - name: points carried over
    tag: points
    variants: [carried_in_file_order, carried_clockwise, carried_in_handout_order]
    says: Each hand's points include those of the hands before it
    hint: Follow the variable that holds the total from the end of one hand to the start of the next.
  - &seats
    name: seat letter ignored
    tag: display
    variants: [seated_clockwise, seated_by_partnership, seated_as_in_the_sample]
    says: The hands go to the seats in a fixed order, whatever letter starts each line
    hint: The lines of the file may come in any order. What does your code do with column 1?
  - {<<: *seats, tag: points}
  - name: last card not shown
    tag: display
    variants: [last_card_hidden, lowest_card_hidden, last_by_suit_hidden]
    says: Each hand is shown with only 12 of its cards
    hint: Count how many times the loop that prints a hand runs.
  - name: tens not shown
    tag: display
    variants: [tens_hidden]
    says: The tens are missing from the display
    hint: Follow a T from the file to the screen. It is neither a digit nor a face card.
  - name: suits mislabelled
    tag: display
    variants: [symbols_in_alphabetical_order, red_suits_exchanged, black_suits_exchanged]
    says: The cards are grouped well, but stand under the wrong suits
    hint: Compare the order of your suit names or symbols with the order in which you number suits.
  - name: not sorted
    tag: sorted
    variants: [in_file_order]
    says: The cards of each suit are in the order of the file
    hint: This is the extra credit, and it is optional. It asks for each suit from ace down to two.
  - name: sorted lowest first
    tag: sorted
    variants: [lowest_first]
    says: The cards of each suit run from lowest to highest
    hint: Compare the direction of your comparison with the handout's sample.
  - name: ranks sorted as text
    tag: sorted
    variants: [by_character, by_text_with_10, ten_above_the_ace, ten_below_the_two]
    says: The ranks are ordered by how they are spelled, and not by how high they are
    hint: Write down the order in which your comparison puts 9, T, J, Q, K and A.
  - name: ace sorted low
    tag: sorted
    variants: [ace_low]
    says: The ace comes after the two
    hint: In bridge the ace is the highest card. What number does your program give it?

patterns:
  - {tag: points, only_when: has_void, says: The points are wrong only in deals with a void}
  - {tag: points, only_when: has_singleton, says: The points are wrong only in deals with a singleton}
  - tag: points
    only_when: has_short_suit
    says: The points are wrong only in deals with a void or a singleton
  - {tag: display, only_when: has_void, says: The display is wrong only in deals with a void}
  - tag: display
    only_when: has_long_suit
    says: The display is wrong only in deals where a hand has seven or more cards of one suit
  - &lines
    tag: points
    varies_with: other_line_orders
    says: The answer changes with the order of the lines in the file
  - {<<: *lines, tag: display}
  - &cards
    tag: points
    varies_with: other_card_orders
    says: The answer changes with the order of the cards in a line
  - {<<: *cards, tag: display}
  - {<<: *cards, tag: sorted}
