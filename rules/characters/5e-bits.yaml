# 5e-SRD-Monsters.json from 5e-bits/5e-database, for 2014 or 2024, or one monster from its API.
character_format: 5e-bits monsters
extends: 5e
contains: '"proficiencies"\s*:'
characters: $[index and $exists(armor_class) and $exists(proficiencies)]

let:
  score: function($ability) { $lookup($, $ability) }
  listed: |
    function($skill) {
      proficiencies[$lowercase(proficiency.name ?? name) = "skill: " & $replace($skill, "_", " ")].value
      ?? $listed_in(skills, $skill)
    }
  skill: function($skill) { $listed($skill) ?? $modifier($score($lookup($ability_for, $skill))) }
  trained: function($skill) { $_above_modifier($listed($skill), $score($lookup($ability_for, $skill))) }
  _proficiency_bonus: function() { proficiency_bonus ?? $bonus_at($figure(challenge_rating)) }
  # Any later entry is for a spell, a condition or other equipment.
  usual: armor_class[0]
  worn: $join([$usual.armor.name, $usual.desc, gear], ", ")

columns:
  name: name
  proficiency, proficiency_bonus: $_proficiency_bonus()
  # The oldest lists give a bare number.
  armor_class, ac: |
    $type($usual) = "number" and $not($worn) ? $_undescribed($usual, dexterity, type)
    : $less_shield($usual.value ?? $usual, $worn)
  hit_points, hp: hit_points
  shield_proficient: '$shield_in($worn & ", " & $join([armor_class.armor.name], ", ")) ? true : null'
