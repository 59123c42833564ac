# The mutants of the model solution that pass every case, and why each may.
format: 1
changes:
- function: deck_shuffle
  was: for (int i = d->size - 1; i > 0; i--) {
  becomes: for (int i = d->size - 1; i >= 0; i--) {
  why: The extra step swaps card 0 with itself.
- function: comes_before
  was: return a.rank > b.rank;
  becomes: return a.rank >= b.rank;
  why: The ranks are known to differ there.
- function: comes_before
  was: return a.suit > b.suit;
  becomes: return a.suit >= b.suit;
  why: Two different cards of one rank differ in suit.
- function: hand_sort
  was: for (int i = 1; i < n; i++) {
  becomes: for (int i = 0; i < n; i++) {
  why: The inner loop does nothing for the first card.
- was: rank_t ranks[HAND_SIZE];
  becomes: rank_t ranks[HAND_FOUR_KIND];
  why: The two further slots are never used.
- function: shape_of
  was: int counts[RANK_SLOTS] = {0};
  becomes: int counts[RANK_SLOTS] = {1};
  why: No card has rank 0.
- function: shape_of
  was: int counts[RANK_SLOTS] = {0};
  becomes: int counts[RANK_SLOTS] = {(-1)};
  why: No card has rank 0.
- function: shape_of
  was: shape_t shape = {0};
  becomes: shape_t shape = {1};
  why: The first rank is written before it is read.
- function: shape_of
  was: shape_t shape = {0};
  becomes: shape_t shape = {(-1)};
  why: The first rank is written before it is read.
- function: shape_of
  was: 'if (counts[earlier] != counts[rank] ? counts[earlier] > counts[rank] : earlier > rank) {'
  becomes: 'if (counts[earlier] != counts[rank] ? counts[earlier] >= counts[rank] : earlier > rank) {'
  why: The counts are known to differ there.
- function: shape_of
  was: 'if (counts[earlier] != counts[rank] ? counts[earlier] > counts[rank] : earlier > rank) {'
  becomes: 'if (counts[earlier] != counts[rank] ? counts[earlier] > counts[rank] : earlier >= rank) {'
  why: Equal ranks give the same list in either order.
- function: shape_of
  was: shape.largest_group = counts[shape.ranks[0]];
  becomes: shape.largest_group = counts[shape.ranks[1]];
  why: It is the same group, unless every group has one card.
- function: is_wheel
  was: return shape->groups == HAND_SIZE && shape->ranks[0] == RANK_ACE &&
  becomes: return 1 && shape->ranks[0] == RANK_ACE &&
  why: An ace followed by a five is single, and the largest group comes first.
