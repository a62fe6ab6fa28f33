# A 5etools bestiary or homebrew file, or creatures downloaded from one.
character_format: 5etools bestiaries
extends: 5e
contains: '"monster"\s*:|"average"\s*:'
# A copy holds only what differs from another creature. That is filled in if it is in the same file,
# and the copy has no rule for changing its figures.
characters: |
  (
    $changes_figures := function($copy) {
      $copy._templates or $copy._trait
      or $exists($keys($copy._mod)[$contains($, /^(?:_|ac|hp|cr|skill|gear|str|dex|con|int|wis|cha)$/)])
    };
    $whole := function($creature, $depth) {(
      $copy := $creature._copy;
      $base := $copy and $depth < 10 ? $$.monster[name = $copy.name and source & "" = $copy.source & ""][0];
      $copy and $changes_figures($copy) ? $merge([$creature, {"changed": $copy.name}])
      : $base ? $merge([$whole($base, $depth + 1), $sift($creature, function($value, $key) { $key != "_copy" })])
      : $creature
    )};
    (monster ?? $)[name and (_copy or ($exists(str) and $exists(ac) and ($exists($$.monster) or $type(hp) = "object")))]
      .$whole($, 0)
  )

let:
  own: |
    function($value) {
      changed ? $error("it is a changed copy of '" & changed & "'")
      : $value ?? (_copy ? $error("it is to be copied from '" & _copy.name & "'"))
    }
  score: function($ability) { $figure($own($lookup($, $substring($ability, 0, 3)))) }
  listed: |
    function($skill) {(
      $words := $replace($skill, "_", " ");
      $value := $lookup($own(skill), $words);
      $contains($string(skill.other) & "", $words) ? $error("it is one of a choice of skills")
      : $exists($value) ? $figure($value) ?? $error("it is a formula")
    )}
  skill: function($skill) { $listed($skill) ?? $modifier($score($lookup($ability_for, $skill))) }
  trained: function($skill) { $_above_modifier($listed($skill), $score($lookup($ability_for, $skill))) }
  _proficiency_bonus: |
    function() {
      pbNote ? $figure(pbNote) ?? $error("it is a formula")
      : $bonus_at($figure($own(cr.cr ?? cr ?? level)))
    }
  # {@item plate armor|phb|plate} is shown as its last part, and {@item shield|phb} as its first.
  untagged: |
    function($text) {
      $text
        ~> $replace(/\{@\w+ [^{}|]*\|[^{}|]*\|([^{}|]+)\}/, "$1")
        ~> $replace(/\{@\w+ ([^{}|]*)[^{}]*\}/, "$1")
    }
  # Any later entry is for a spell or another form.
  usual: ac[0]
  worn: $untagged($join([$usual.from, $usual.condition, gear.$split(item ?? $, "|")[0]], ", "))

columns:
  name: name
  proficiency, proficiency_bonus: $_proficiency_bonus()
  armor_class, ac: |
    $own($usual).(
      $exists(special) ? $figure(special) ?? $error("it is a formula") : $less_shield(ac ?? $, $worn)
    )
  hit_points, hp: $own(hp).(average ?? $figure(special) ?? $error("it is a formula"))
  shield_proficient: '$shield_in($worn) ? true : null'
