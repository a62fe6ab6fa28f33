tourney: 1
extends: toss.yaml
tournament:
  open: {format: swiss, rounds: 4, rank_by: league, walkover_points: 3}
