# Each way to throw, look at and reroll dice that this release added.
tourney: 1
contestant:
  skill: {default: 2, range: 1 to 5}
  weapon: 1d8+1d6+3
  wild: d4!
tables:
  spot: {01-50: 1, 51-95: 2, 96-00: 3}
counters: {points: 0}
bout:
  fate: {roll: 4dF}
  low_once: {roll: 4d6ro<=2}
  strictly: {roll: 4d6ro<3}
  again_and_again: {roll: 4d4rr<3}
  raised: {roll: 4d6min3}
  two_faces: {roll: 4d4!3!4}
  compared: {roll: 4d4!(>=3)}
  compound: {roll: 4d3!!kh2}
  compound_on: {roll: 3d4!!(>=3)}
  extra_dice: {roll: 4d3!3kh2}
  middle: {roll: 3d6dh1dl1}
  computed: {roll: (skill + 2)d6kh(skill) + 2d6ro(<=skill) + d(skill * 2)!}
  stored: {roll: weapon + wild}
  where_it_lands: {roll: spot(d100), ask: for $foe's luck}
  hand: {roll: 6d6}
  outside: {reroll: hand != set_face(hand), up_to: 2}
  ones: {reroll: hand < 2}
  whole: {when: middle < 4, reroll: middle}
  looks:
    set:
      hits: successes(hand >= 3)
      odd: successes(foe.hand in [1, 5])
      top: highest_die(hand)
      third: highest_die(hand, 3)
      bottom: lowest_die(hand)
      alike: largest_set(hand)
      face: set_face(hand)
      pairs: sets(hand)
      triples: sets(hand, 3)
      straight: longest_run(hand)
  score:
    add:
      points: >
        hits + 10 * odd + 100 * top + 1000 * third + 10000 * bottom + 100000 * alike
        + 1000000 * face + 10000000 * pairs + 100000000 * triples + 1000000000 * straight
