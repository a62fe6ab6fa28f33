# A character from D&D Beyond's character service. It stores base scores and lists of modifiers,
# and no totals. A figure is known only if each modifier that names it is of a kind that its query
# reads, and has no condition on it.
character_format: D&D Beyond characters
extends: 5e
contains: '"baseHitPoints"\s*:'
characters: $.(data ?? character ?? $)[$exists(baseHitPoints) and $exists(stats)]

let:
  level: $sum(classes.level)
  proficiency: $bonus_at($level)
  # Some things, such as a tattoo, are attuned to and cannot be equipped.
  active: |
    [inventory[$not(definition.isConsumable = true) and (
      equipped ? isAttuned or $not(definition.canAttune = true) : isAttuned and definition.canEquip = false
    )]]
  # Others may grant something all the same: what needs no attunement, or cannot be equipped.
  _partly_active: |
    [inventory[$not(definition.isConsumable = true) and $not(isAttuned = true) and (
      equipped ? definition.canAttune = true : definition.canEquip = false
    )]]
  _granted: |
    function($item) {(
      $id := $item.definition.id;
      $waits := $item.definition.canAttune = true and $not($item.isAttuned = true);
      ($item.definition.grantedModifiers ?? $$.modifiers.item[componentId = $id])
        [$not($waits) or (requiresAttunement = false and $item.equipped = true)]
        .$merge([$, {
          "from": "item",
          "shield": $item.definition.armorTypeId = 4,
          "suit": $item.definition.armorTypeId in [1, 2, 3],
          "restriction": $item.equipped or $item.isAttuned ? restriction : "if its item is in use"
        }])
    )}
  # The file also lists the modifiers of features not yet reached, of a second class's starting
  # proficiencies, of items that are not in use, and of a species whose scores a background replaces.
  modifiers: |
    (
      $later := classes.($reached := level; classFeatures.definition[requiredLevel > $reached].id);
      $later := [$later, optionalClassFeatures.affectedClassFeatureId];
      $later := [$later, options.class[componentId in $later].definition.id];
      $second := classes[isStartingClass = false].classFeatures.definition.id;
      $replaced := $exists(background.definition.grantedFeats[$contains(name, "Ability Score")]);
      $others := $keys(modifiers)[$not($ in ["race", "class", "background", "feat", "condition", "item"])];
      [
        modifiers.race[$not($replaced and $contains(subType, /-score$/))].$merge([$, {"from": "race"}]),
        modifiers.class[$not(componentId in $later or (availableToMulticlass = false and componentId in $second))],
        modifiers.background, modifiers.feat, modifiers.condition,
        $exists(inventory.definition.grantedModifiers) or $exists(inventory.definition.id) ? [$active, $_partly_active].$_granted($)
        : modifiers.item.$merge([$, {"restriction": "if its item is in use"}]),
        $others.$lookup($$.modifiers, $).$merge([$, {"restriction": "if it is in force"}])
      ]
    )
  # These kinds change how a die is rolled or what a blow does, and no figure.
  _bearing: |
    [$modifiers[subType and $not(type in ["advantage", "disadvantage", "resistance", "immunity", "vulnerability", "damage", "language", "stealth-disadvantage"])]]
  unclear: |
    function($found) {
      $error("it depends on the modifier '" & $found.subType & "'" & ($found.restriction ? " (" & $found.restriction & ")"))
    }
  matching: |
    function($type, $subtypes) {
      $_bearing[type = $type and subType in $subtypes].(
        $trim(restriction) and $not($contains(subType, /-score$/) and $contains(restriction, /maximum|already|do not have/i))
        ? $unclear($) : $
      )
    }
  # Raises for any of these modifiers whose kind is not among those that are read.
  _understood: function($found, $kinds) { $found[$not(type in $kinds)].$unclear($) }
  # What the player has typed over, by its kind and, for a skill, the skill's number.
  custom: |
    function($kinds, $number) {
      characterValues[typeId in $kinds and ($number = 0 or $string(valueId) = $string($number))].$figure(value)
    }
  numbers: '{"strength": 1, "dexterity": 2, "constitution": 3, "intelligence": 4, "wisdom": 5, "charisma": 6}'
  score: |
    function($ability) {(
      $id := $lookup($numbers, $ability);
      $bonuses := $matching("bonus", $ability & "-score");
      $raised := $_bearing[subType = "ability-score-maximum"];
      $cap := 20 + $total($raised[statId = $id].value);
      $sum := stats[id = $id].value + $total($bonuses.(value ?? fixedValue ?? $unclear($)));
      overrideStats[id = $id].value ?: (
        $_understood($_bearing[subType = $ability & "-score"], ["bonus", "set"]);
        $_understood($_bearing[statId = $id and $contains(subType, /score$/) and subType != $ability & "-score"], []);
        $sum > $cap ? [$bonuses[restriction], $raised[$not($exists(statId))]].$unclear($);
        $not($exists($sum)) ? $error("the file does not give it");
        $max([
          $min([$sum, $max([$cap, stats[id = $id].value])]) + $total(bonusStats[id = $id].value),
          $matching("set", $ability & "-score").(value ?? fixedValue ?? $unclear($))
        ])
      )
    )}
  ability_numbered: function($id) { $keys($numbers)[$id - 1] }
  _proficiency_bonus: |
    function() {(
      $_understood($_bearing[subType = "proficiency-bonus"], ["bonus"]);
      $proficiency + $total($matching("bonus", "proficiency-bonus").(value ?? fixedValue ?? $unclear($)))
    )}
  # A number, an ability's modifier, the proficiency bonus (of type 1), or their sum.
  worth: |
    function($found) {(
      $parts := [
        $found.(value ?? fixedValue),
        $found.statId ? $modifier($score($ability_numbered($found.statId))),
        $found.bonusTypes.($ = 1 ? $_proficiency_bonus() : $unclear($found))
      ];
      $found.dice.diceCount or $count($parts) = 0 ? $unclear($found) : $sum($parts)
    )}
  bonus: function($subtypes) { $total($matching("bonus", $subtypes).$worth($)) }

  skill_numbers: |
    {
      "athletics": 2, "acrobatics": 3, "sleight_of_hand": 4, "stealth": 5, "arcana": 6, "history": 7,
      "investigation": 8, "nature": 9, "religion": 10, "animal_handling": 11, "insight": 12,
      "medicine": 13, "perception": 14, "survival": 15, "deception": 16, "intimidation": 17,
      "performance": 18, "persuasion": 19
    }
  # 1 is untrained, 2 half, 3 proficient and 4 expert.
  rank: |
    function($skill) {(
      $name := $replace($skill, "_", "-");
      $_understood($_bearing[subType = $name], ["bonus", "proficiency", "expertise", "half-proficiency", "half-proficiency-round-up"]);
      $custom([26], $lookup($skill_numbers, $skill))[0]
      ?? ($matching("expertise", $name) ? 4 : $matching("proficiency", $name) ? 3)
    )}
  trained: function($skill) { $rank($skill) in [3, 4] }
  skill: |
    function($skill) {(
      $number := $lookup($skill_numbers, $skill);
      $other := $custom([27], $number)[0];
      $ability := $other ? $ability_numbered($other) : $lookup($ability_for, $skill);
      $names := [$replace($skill, "_", "-"), "ability-checks", "skill-checks", $ability & "-ability-checks"];
      $custom([23], $number)[0] ?? (
        $has := $rank($skill);
        $_understood($_bearing[subType in $names and subType != $names[0]], ["bonus", "half-proficiency", "half-proficiency-round-up"]);
        $modifier($score($ability)) + $bonus($names) + $total($custom([24, 25], $number)) + (
          $has ? $floor($_proficiency_bonus() * [0, 0.5, 1, 2][$has - 1])
          : $matching("half-proficiency-round-up", $names) ? $ceil($_proficiency_bonus() / 2)
          : $matching("half-proficiency", $names) ? $floor($_proficiency_bonus() / 2)
          : 0
        )
      )
    )}
  # Proficiencies that the player adds by hand are stored by number, so a no is then uncertain.
  can_use: |
    function($names, $kind) {
      $matching("proficiency", $names) ? true
      : characterValues[typeId = $kind] ? $error("the sheet has proficiencies that were added by hand")
      : false
    }

  # What a suit of armor or a shield gives, with its own magic.
  _protection: |
    function($item) {
      $item.definition.armorClass + $total(
        $_granted($item)[type = "bonus" and subType = "armor-class"].($trim(restriction) ? $unclear($) : $worth($))
      )
    }
  # The other modifiers of the feature that $found comes from.
  _beside: |
    function($found, $subtypes) {
      $_bearing[subType in $subtypes and componentId & "" = $found.componentId & "" and from & "" = $found.from & ""]
    }
  # The armor class that a feature such as Unarmored Defense or a shell gives.
  _unarmored: |
    function($found, $dex) {
      $found.subType = "minimum-base-armor" ? ($found.from = "race" ? $worth($found) : $unclear($found))
      : 10 + $worth($found) + (
        $_beside($found, "unarmored-dex-ac-bonus") ? 0
        : $min([$dex, $_beside($found, ["ac-max-dex-modifier", "ac-max-dex-unarmored-modifier"]).value])
      )
    }

columns:
  name: name
  proficiency, proficiency_bonus: $_proficiency_bonus()
  # The best of: each suit that is worn, no armor, and each feature that stands in for armor. Of
  # those, only a species' natural armor counts under a suit.
  armor_class, ac: |
    (
      $suits := inventory[equipped and definition.armorTypeId in [1, 2, 3]];
      $shields := inventory[equipped and definition.armorTypeId = 4];
      $typed := $custom([1], 0)[0];
      $exists($typed) ? $typed - $max([0, $shields.$_protection($)]) : (
        $dex := $modifier($score("dexterity"));
        $features := $matching("set", ["unarmored-armor-class", "minimum-base-armor"]);
        $limits := ["unarmored-dex-ac-bonus", "unarmored-while-armored", "ac-max-dex-modifier", "ac-max-dex-unarmored-modifier"];
        $known := [
          "bonus armor-class", "bonus armored-armor-class", "bonus unarmored-armor-class",
          "set unarmored-armor-class", "set minimum-base-armor", "set ac-max-dex-armored-modifier",
          $not($exists(characterValues[typeId = 18 and value])) ? "bonus dual-wield-armor-class"
        ];
        $_bearing[$contains(subType, /armor-class|(?:^|-)ac(?:-|$)|base-armor|natural-armor|while-armored/)].(
          $found := $;
          type & " " & subType in $known or (subType in $limits and $features[$found in $_beside($, $limits)]) ? [] : $unclear($)
        );
        $exists($custom([4], 0)) ? $error("its base was typed over");
        inventory[equipped and definition.armorClass and $not(definition.armorTypeId in [1, 2, 3, 4])]
          .$error("it is not clear what kind of armor '" & definition.name & "' is");
        characterValues[valueId & "" in $suits[$exists(id)].$string(id) and $exists(value) and $not(typeId in [8, 9, 19, 20, 21, 22])]
          .$error("its armor was changed by hand");
        $most_dex := $max([2, $matching("set", "ac-max-dex-armored-modifier").value]);
        $ways := $suits ? [
          $suits.(
            $_protection($) + $bonus("armored-armor-class")
            + (definition.armorTypeId = 1 ? $dex : definition.armorTypeId = 2 ? $min([$dex, $most_dex]) : 0)
            ?? $error("the file does not give it")
          ),
          $features[from = "race" and $not($exists($_beside($, "unarmored-while-armored")))].$_unarmored($, $dex)
        ] : [10 + $dex, $features.$_unarmored($, $dex)].($ + $bonus("unarmored-armor-class"));
        $max($ways) + $total($custom([2, 3], 0)) + $total(
          $_bearing[type = "bonus" and subType = "armor-class" and $not(shield = true or suit = true)]
            .($trim(restriction) ? $unclear($) : $worth($))
        )
      )
    )
  # With fixed hit points (of type 1), the stored base is an old roll, and the hit dice count.
  hit_points, hp: |
    overrideHitPoints ?: (
      $_understood($_bearing[$contains(subType, /hit-point/) and $not($contains(subType, /^(?:temporary-)?hit-points(?:-per-level)?$/))], []);
      $_understood($_bearing[subType in ["hit-points", "hit-points-per-level"]], ["bonus"]);
      conditions[id = 4 and level >= 4] ? $error("it may be halved by exhaustion");
      $base := preferences.hitPointType = 1 ? $sum(classes.(
        $die := definition.hitDice ?? $error("a class has no hit die");
        level * ($die / 2 + 1) + (isStartingClass ? $die / 2 - 1 : 0)
      )) : baseHitPoints;
      $base + $total(bonusHitPoints) + $level * $modifier($score("constitution"))
      /* A bonus with dice is healing. */
      + $total($_bearing[subType = "hit-points" and (dice.diceCount ?? 0) = 0].($trim(restriction) ? $unclear($) : $worth($)))
      + $total($matching("bonus", "hit-points-per-level").(
        $id := componentId;
        $worth($) * ($$.classes[$id in classFeatures.definition.id][0].level ?? $level)
      ))
    )
  lance_proficient: $can_use(["martial-weapons", "lance"], 33)
  shield_proficient: $can_use(["shields", "shield"], 32)
