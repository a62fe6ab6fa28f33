tourney: 1
name: My contest

options:                          # each of these gets a dial
  rounds: {default: 3, range: 1 or more, about: Rounds in a bout}

contestant:                       # the roster's columns
  skill: {default: 0, range: -5 to 10, npc: d4}

counters:
  points: 0

bout:                             # both contestants take each step at once
  round:
    repeat: rounds
    steps:
      effort:
        roll: d20 + skill
      gain:
        about: Takes a round
        when: effort > foe.effort
        add: {points: 1}
        say: $name gets the better of $foe

winner: highest points
