# A 5etools bestiary or homebrew file, or creatures downloaded from one.
character_format: 5etools bestiaries
extends: 5e
contains: '"monster"\s*:|"average"\s*:'
characters: |
  (monster ?? $)[name and (_copy or ($exists(str) and $exists(ac) and ($exists($$.monster) or $type(hp) = "object")))]

let:
  # A copy holds only what differs from another creature, which is not looked up.
  own: |
    function($value) {
      _copy._templates or _copy._trait or $exists($keys(_copy._mod)[$contains($, /^(?:_|ac|hp|cr|skill|gear|str|dex|con|int|wis|cha)$/)])
        ? $error("it is a changed copy of '" & _copy.name & "'")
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
  trained: function($skill) { $above_modifier($listed($skill), $score($lookup($ability_for, $skill))) }
  proficiency_bonus: |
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
  proficiency, proficiency_bonus: $proficiency_bonus()
  armor_class, ac: |
    $own($usual).(
      $exists(special) ? $figure(special) ?? $error("it is a formula") : $less_shield(ac ?? $, $worn)
    )
  hit_points, hp: $own(hp).(average ?? $figure(special) ?? $error("it is a formula"))
  shield_proficient: '$shield_in($worn) ? true : null'
