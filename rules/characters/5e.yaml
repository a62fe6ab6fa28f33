# What the other formats here share. It reads no file by itself: each of them extends it, and
# supplies $score, $skill, $trained and $_proficiency_bonus, and the remaining columns.
#
# A GM's format may extend a shipped one, and its variables replace those of the same name. So a
# variable that is added to a released format starts with _, and the others keep their meaning.
character_format: fifth edition
extends: shields

let:
  modifier: function($score) { $floor(($score - 10) / 2) }
  # A challenge rating gives the same bonus as a level.
  bonus_at: |
    function($level) { $exists($level) ? $max([2, $floor(($level + 7) / 4)]) }
  # From a number, or from text such as "+4", "3.000" or "1/8".
  figure: |
    function($value) {
      $type($value) = "number" ? $value : (
        $parts := $match($value, /^\s*\+?(-?\s*\d+(?:\.\d+)?)(?:\/([1-9]))?\s*$/).groups;
        $parts ? $number($replace($parts[0], " ", "")) / ($parts[1] ? $number($parts[1]) : 1)
      )
    }
  ability_for: |
    {
      "athletics": "strength",
      "acrobatics": "dexterity", "sleight_of_hand": "dexterity", "stealth": "dexterity",
      "arcana": "intelligence", "history": "intelligence", "investigation": "intelligence",
      "nature": "intelligence", "religion": "intelligence",
      "animal_handling": "wisdom", "insight": "wisdom", "medicine": "wisdom",
      "perception": "wisdom", "survival": "wisdom",
      "deception": "charisma", "intimidation": "charisma", "performance": "charisma",
      "persuasion": "charisma"
    }
  # A skill's total, from text such as "Insight +4, Persuasion +5".
  listed_in: |
    function($text, $skill) {
      $match($text, /([a-z][a-z\s]{0,30})(?:\(\w{3}\))?:?\s{0,3}\(?([+-] ?\d+)( ?(?:plus|\+|d\d))?/i)
        [$replace($lowercase($trim(groups[0])), " ", "_") = $skill][0]
        .(groups[2] ? $error("it is a formula") : $figure(groups[1]))
    }
  # Of a creature, whose file gives totals: a skill may be listed though it has no training in it.
  _above_modifier: |
    function($listed, $score) { $exists($listed) and $not($listed = $modifier($score)) }
  # The file's total no longer stands once the GM gives what went into it. A contest for which the
  # total is optional can do without it, unless it held more than a modifier and proficiency.
  standing: |
    function($name, $given, $skill, $trained, $score, $_proficiency_bonus) {
      $name & "_proficient" in $given
        ? ($name in $optional ? null : $error("the file's total may not fit the proficiency that was given"))
      : (
        $overruled := "wisdom" in $given and $exists($score("wisdom")) ? "Wisdom"
          : "proficiency" in $given and $trained($name) and $exists($_proficiency_bonus()) ? "proficiency bonus";
        $not($exists($overruled)) ? $skill($name) ?? ("wisdom" in $given and $name in $optional ? null)
        : $name in $optional and $skill($name) = $modifier($score("wisdom")) + ($trained($name) ? $_proficiency_bonus() : 0) ? null
        : $error("the file's total may not fit the " & $overruled & " that was given")
      )
    }
  # Some lists give an armor class and nothing about what goes into it.
  _undescribed: |
    function($class, $dexterity, $kind) {
      $class < 12 + $modifier($dexterity) or $contains($string($kind) & "", /beast|dragon|ooze|swarm/i) ? $class
      : {"value": $class, "warning": "the file does not say whether it includes a shield; if it does, give 2 less"}
    }

columns:
  strength, str: $score("strength")
  dexterity, dex: $score("dexterity")
  constitution, con: $score("constitution")
  intelligence, int: $score("intelligence")
  wisdom, wis: $score("wisdom")
  charisma, cha: $score("charisma")

  animal_handling: $standing("animal_handling", $given, $skill, $trained, $score, $_proficiency_bonus)
  insight: $standing("insight", $given, $skill, $trained, $score, $_proficiency_bonus)
  animal_handling_proficient: $trained("animal_handling")
  insight_proficient: $trained("insight")

  acrobatics: $skill("acrobatics")
  arcana: $skill("arcana")
  athletics: $skill("athletics")
  deception: $skill("deception")
  history: $skill("history")
  intimidation: $skill("intimidation")
  investigation: $skill("investigation")
  medicine: $skill("medicine")
  nature: $skill("nature")
  perception: $skill("perception")
  performance: $skill("performance")
  persuasion: $skill("persuasion")
  religion: $skill("religion")
  sleight_of_hand: $skill("sleight_of_hand")
  stealth: $skill("stealth")
  survival: $skill("survival")
