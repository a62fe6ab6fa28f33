tourney: 1
extends: toss.yaml
tournament:
  lists: {format: round robin, rank_by: league, leavers: results stand, walkover_points: 3, advance: 2}
  final: {format: knockout}
