# Open5e's monsters (v1) and creatures (v2): its database fixtures, and its API's replies.
character_format: Open5e monsters
extends: 5e
contains: '"(armor_desc|armor_detail|ability_score_strength|skill_bonuses)"\s*:'
characters: |
  (results ?? $)[pk or slug or key or document or document__slug or $exists(strength_save) or cr or challenge_rating]
    .(fields ?? $)[name and $exists(armor_class)]

let:
  score: |
    function($ability) {
      $lookup(ability_scores, $ability) ?? $lookup($, "ability_score_" & $ability) ?? $lookup($, $ability)
    }
  _proficiency_bonus: |
    function() { proficiency_bonus ?? $bonus_at($figure(challenge_rating_decimal ?? challenge_rating ?? cr)) }
  # Version 1 spells a skill with a space or an underscore, and its fixtures hold JSON as text.
  _skills_text: |
    $replace(skills_json ?? $string(skill_bonuses ?? skills) ?? "", /":\s*/, '": ')
  skills: |
    $join([$match($_skills_text, /"([a-z_ ]+)": "?\+?(-?\d+)(?="?\s*(?:,|\}))/i)
      .($replace(groups[0], "_", " ") & ($contains(groups[1], "-") ? " " : " +") & groups[1])], ", ")
  _stored: |
    function($skill) {
      $lookup($, "skill_bonus_" & $skill) ?? $listed_in($skills, $skill)
      ?? ($contains($replace($lowercase($_skills_text), " ", "_"), '"' & $skill & '":_"') ? $error("its total cannot be read"))
    }
  # Some creatures have 0 for every skill that they lack.
  _padded: $count($keys($)[$contains($, "skill_bonus_") and $lookup($$, $) = 0]) + $count($match($skills & "", /\+0/)) > 5
  # Version 1 also has a field for a skill by itself. Black Flag's books put a passive score in it.
  _beside: |
    function($skill) {(
      $value := $figure($lookup($, $skill));
      $exists($value) ? (
        $plain := [0, 1, 2].($modifier($score($lookup($ability_for, $skill))) + $ * $_proficiency_bonus());
        $contains($string(document ?? document__slug) & "", /black.?flag/) ? $value - 10
        : $value < 10 + $plain[0] ? $value
        : $value - 10 in $plain and $not($value in $plain) ? $value - 10
        : $error("it is not clear whether " & $value & " is a bonus or a passive score")
      )
    )}
  listed: |
    function($skill) {(
      $value := $_stored($skill) ?? $_beside($skill);
      $not($_padded and $value = 0) ? $value
    )}
  skill: function($skill) { $listed($skill) ?? $modifier($score($lookup($ability_for, $skill))) }
  trained: function($skill) { $_above_modifier($listed($skill), $score($lookup($ability_for, $skill))) }
  # Its copy of the 2024 SRD says "natural armor" of everyone, and drops the book's lists of gear.
  # These are the creatures whose gear has a shield.
  _bearers_of_2024: |
    ["Gladiator", "Goblin Boss", "Goblin Warrior", "Guard", "Guard Captain", "Hobgoblin Warrior"]
  worn: |
    (
      $is_2024 := (document.key ?? document) = "srd-2024";
      $detail := $is_2024 and armor_detail = "natural armor" ? "" : armor_detail ?? armor_desc;
      $bashes := $contains($join(actions.name, ", ") & "", /\bshield (bash|slam)/i);
      $detail ? $detail : $bashes or ($is_2024 and name in $_bearers_of_2024) ? "shield" : ""
    )

columns:
  name: name
  proficiency, proficiency_bonus: $_proficiency_bonus()
  armor_class, ac: |
    $worn ? $less_shield(armor_class, $worn) : $_undescribed(armor_class, $score("dexterity"), type)
  hit_points, hp: hit_points
  shield_proficient: '$shield_in($worn) ? true : null'
