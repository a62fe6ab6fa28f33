# A tactic with the name of one that this release gave the foot. The two are merged.
tourney: 1
extends: foot
contestant: {tactic: patient}
tactics:
  patient: {trait: skill}
remove: tournament
