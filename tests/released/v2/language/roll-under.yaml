# Low is good, and a bad roll is made again.
tourney: 1
counters: {points: 0}
bout:
  round:
    repeat: 3
    steps:
      nerve: {roll: d20}
      second_try: {when: nerve > 18, reroll: nerve}
      holds: {when: nerve <= 10, add: {points: 1}}
