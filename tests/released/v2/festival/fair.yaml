tourney: 1
name: The Fair
contests:
  toss: {rules: ../language/toss.yaml, options: {throws: 2}}
  butts: {rules: ../language/solo.yaml, entrants: events, place_points: {1: 4, 2 to 3: 1}}
  bridge: ../language/holder.yaml
place_points: {1: 5, 2: 3, 3 to 4: 1}
