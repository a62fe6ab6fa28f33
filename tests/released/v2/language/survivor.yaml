# The last one left plays on, and only a win wins.
tourney: 1
survivor: plays on
winner: nobody
bout:
  ledge:
    repeat: 3
    steps:
      grip: {roll: d6}
      falls: {when: grip <= 2, lose: fell}
  summit: {roll: d2}
  tops: {when: summit == 2, win: the summit}
tournament:
  lists: {format: round robin, rank_by: wins, tie_breaks: [draws], advance: 2}
  final: {format: knockout}
