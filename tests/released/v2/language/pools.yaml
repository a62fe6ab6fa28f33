tourney: 1
extends: toss.yaml
tournament:
  lists: {format: pools, size: 3, rank_by: league, leavers: results stand, walkover_points: 3}
  final: {format: knockout}
