# The ```statblock blocks of Obsidian's Fantasy Statblocks, in the layout for fifth edition.
character_format: Fantasy Statblocks
extends: 5e
reads: text
contains: '(?m)^[> \t]*(?:```|~~~) ?statblock'
characters: |
  $match($, /(?:```|~~~) ?statblock.*\n([\s\S]*?)(?:```|~~~|\Z)/)
    .{"block": "\n" & $replace($replace(groups[0], /^> ?|!!\w+ |"|(?<!\w)'|'(?!\w)/m, ""), /[−–]/, "-")}
    [$contains(block, /\n(?:stats|monster|creature|extends) ?:/) and $not($contains(block, /\nlayout:.*(?:pathfinder|pf2|13th|fate|daggerheart)/i))]

let:
  entries: '[$match(block, /^([\w+-]+) ?:(.*(?:\n[ \t-].*)*)/m)]'
  # A key's text, with the lines that are indented or listed under it.
  entry: |
    function($key) { $entries[groups[0] = $key][-1].$trim(groups[1]) }
  # What a block leaves out, the plugin takes from the creature that it names.
  parent: $entry("monster") ?? $entry("creature") ?? $entry("extends")
  own: |
    function($key) {
      $entry($key & "+") or $entry($key & "-") ? $error("it is a changed copy of '" & $parent & "'")
      : $entry($key) ?? ($parent ? $error("it is to be copied from '" & $parent & "'"))
    }
  score: |
    function($ability) {(
      $all := [$match($own("stats"), /[+-]?\d+/).match];
      $count($all) != 6 or $contains($join($all), /[+-]/) ? $error("its stats are not six scores")
      : $number($all[$lookup({"str": 0, "dex": 1, "con": 2, "int": 3, "wis": 4, "cha": 5}, $substring($ability, 0, 3))])
    )}
  # Either "- insight: 3", or "- name: Insight" above "desc: +3", where the name may be a link.
  listed: |
    function($skill) {(
      $text := $lowercase($own("skillsaves") & "")
        ~> $replace(/\]\([^()]*\)|[\[\]]|name:/, "")
        ~> $replace(/[,\s]*desc:/, ":")
        ~> $replace(/:\s*(?=\d)/, " +")
        ~> $replace("_", " ");
      $listed_in($text, $skill) ?? ($contains($text, $replace($skill, "_", " ")) ? $error("its total cannot be read"))
    )}
  skill: function($skill) { $listed($skill) ?? $modifier($score($lookup($ability_for, $skill))) }
  trained: function($skill) { $_above_modifier($listed($skill), $score($lookup($ability_for, $skill))) }
  _proficiency_bonus: |
    function() { $figure($entry("pb") ?? $entry("proficiency_bonus")) ?? $bonus_at($figure($own("cr"))) }
  # A number, and the note in brackets after it.
  noted: |
    function($key) {(
      $text := $own($key);
      $exists($text) ? $match($text, /^(\d+) ?(\(.*\))?$/).groups ?? $error("it is a formula")
    )}
  worn: |
    $join([$entry("ac").$substringAfter($ & " ", " "), $entry("ac_class"), $entry("gear")], ", ")
      ~> $replace(/\]\([^()]*\)|[\[\]]/, "")
      ~> $replace(/(?:^| )- /, ", ")

columns:
  name: $entry("name") ?? $parent
  proficiency, proficiency_bonus: $_proficiency_bonus()
  armor_class, ac: $less_shield($number($noted("ac")[0]), $worn)
  hit_points, hp: $number($noted("hp")[0])
  shield_proficient: '$shield_in($worn) ? true : null'
