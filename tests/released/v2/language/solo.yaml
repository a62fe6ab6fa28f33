tourney: 1
seats: 1 or more
counters: {points: 0}
bout:
  shot: {roll: d6, add: {points: shot}}
  snaps: {when: shot == 1, lose: a broken string}
winner: most points
tournament:
  butts: {format: solo, rounds: 2, advance: 3}
  final: {format: heats, size: 2}
