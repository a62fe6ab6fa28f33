# It builds on each name that this release gave the 5e joust.
tourney: 1
extends: joust-5e
options: {fall_at_zero_hp: yes}
contestant:
  sheet_hit_points: {npc: 2d6}
  sheet_insight: {range: -5 to 20}
bout:
  character_sheet:
    remove: explain
    formulas:
      shielded_ac: armor_class - 4 + sheet_animal_handling
  pass:
    steps:
      saddle:
        first:
          out_of_hit_points: {say: $name slumps}
          winded: {after: out_of_hit_points, when: brace == foe.damage, lose: winded}
remove: tournament
