tourney: 1
counters: {points: 0}
bout:
  round:
    repeat: 2
    steps:
      leap: {roll: d20}
      second_try: {when: leap < 10, reroll: leap}
      lands: {add: {points: leap}}
