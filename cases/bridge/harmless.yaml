# The mutants of the model solution that pass every case, and why each may.
format: 1
changes:
- function: readDeal
  was: char seat = ' ';
  becomes: char seat = 'x';
  why: The value is read over before it is used.
- function: readDeal
  was: char rank = ' ', suit = ' ';
  becomes: char rank = 'x', suit = ' ';
  why: The value is read over before it is used.
- function: readDeal
  was: char rank = ' ', suit = ' ';
  becomes: char rank = ' ', suit = 'x';
  why: The value is read over before it is used.
- function: readDeal
  was: if (position == std::string::npos) {
  becomes: if (0) {
  why: Every deal is well formed.
- function: readDeal
  was: return false;
  becomes: return true;
  why: Every deal is well formed.
- function: sortHand
  was: for (int next = 1; next < HAND_SIZE; next++) {
  becomes: for (int next = 0; next < HAND_SIZE; next++) {
  why: The inner loop does nothing for the first card.
- function: sortHand
  was: while (i > 0 && hand[i - 1].rank < card.rank) {
  becomes: while (i > 0 && hand[i - 1].rank <= card.rank) {
  why: Cards of one rank are printed under different suits.
- function: printHand
  was: std::cout << std::left << std::setw(9) << SUIT_NAMES[suit];
  becomes: std::cout << std::left << std::setw(10) << SUIT_NAMES[suit];
  why: The layout is free.
- function: printHand
  was: std::cout << std::left << std::setw(9) << SUIT_NAMES[suit];
  becomes: std::cout << std::left << std::setw(8) << SUIT_NAMES[suit];
  why: The layout is free.
- function: printHand
  was: std::cout << '\n';
  becomes: ;
  why: The layout is free.
- function: main
  was: std::cerr << "bridge.txt is missing, or does not hold four hands.\n";
  becomes: ;
  why: Every deal is well formed.
- function: main
  was: std::cerr << "bridge.txt is missing, or does not hold four hands.\n";
  becomes: std::cerr << "Xridge.txt is missing, or does not hold four hands.\n";
  why: Every deal is well formed.
- function: main
  was: return 1;
  becomes: ;
  why: Every deal is well formed.
- function: main
  was: return 1;
  becomes: return 2;
  why: Every deal is well formed.
- function: main
  was: return 1;
  becomes: return 0;
  why: Every deal is well formed.
- function: main
  was: for (int seat = 0; seat < SEAT_COUNT; seat++) {
  becomes: for (int seat = (-1); seat < SEAT_COUNT; seat++) {
  why: It prints the four hands and then crashes. That gets a note, as the handout grades only the output.
- function: main
  was: for (int seat = 0; seat < SEAT_COUNT; seat++) {
  becomes: for (int seat = 0; seat <= SEAT_COUNT; seat++) {
  why: It prints the four hands and then crashes. That gets a note, as the handout grades only the output.
- function: main
  was: return 0;
  becomes: return 1;
  why: The handout asks for no exit status.
- function: main
  was: return 0;
  becomes: return (-1);
  why: The handout asks for no exit status.
