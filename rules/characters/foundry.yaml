# An actor of Foundry VTT's dnd5e system, from Export Data or a pack's source. Foundry stores what
# goes into a figure and not the figure, so this works it out as the sheet does.
#
# An effect is a list of changes, each with a key such as attributes.ac.bonus. A figure is known only
# if every change in its part of the actor is one that its query reads, or one listed as harmless.
character_format: Foundry dnd5e actors
extends: 5e
contains: '\babilities"?\s*:'
# Some modules wrap an actor, or a list of them, in details of the export.
characters: |
  (
    $actors := function($found) {
      $found[type in ["character", "npc"] and (system ?? data).($exists(abilities.str.value) and $exists(skills.ani))]
    };
    $actors($) ?? $actors(*)
  )

let:
  # Before Foundry 10, "system" was called "data".
  actor: system ?? data
  items: '[items.$merge([$, {"system": system ?? data}])]'

  # -- Effects
  _is_on: function($effect) { $not($effect.disabled = true or $effect.duration.expired = true) }
  _antimagic: '"antimagic" in effects[$_is_on($)].statuses'
  # "how" is "conditional" for one that may or may not apply.
  _changes_of: |
    function($effect, $in_doubt) {
      $effect.(system.changes ?? changes)[key].{
        "key": $replace($trim(key), /^(?:system|data)\./, ""),
        "how": $in_doubt or ($_antimagic and $effect.system.magical = true)
            or $contains($string([conditions, $effect.system.conditions]), /\w/) ? "conditional"
          : type ?? $lookup({"2": "add", "3": "downgrade", "4": "upgrade", "5": "override"}, mode & "") ?? "other",
        "type": type,
        "value": value,
        "priority": priority,
        "effect": $effect.(name ?? label)
      }
    }
  unclear: |
    function($change) { $error("it depends on the effect '" & $change.effect & "'") }
  _in_order: |
    function($found) {(
      $turn := function($change) {
        $change.priority ?? $lookup({"add": 20, "subtract": 20, "downgrade": 30, "upgrade": 40}, $change.how) ?? 50
      };
      $sort([$found], function($one, $other) { $turn($one) > $turn($other) })
    )}
  # A stored number after some changes. "2<=20" adds 2, up to 20.
  _applied: |
    function($found, $stored) {
      $count($found) = 0 ? $stored : $reduce($_in_order($found), function($so_far, $change) {(
        $now := $so_far.value;
        $parts := $split($string($change.value), "<=");
        $by := $figure($parts[0]) ?? $unclear($change);
        $cap := $exists($parts[1]) ? ($change.how = "add" ? $figure($parts[1])) ?? $unclear($change);
        {"value": $change.how = "override" ? $by
          : $change.how = "upgrade" ? $max([$now, $by])
          : $change.how = "downgrade" ? $min([$now, $by])
          : $not($exists($now)) ? $unclear($change)
          : $change.how = "add" ? ($exists($cap) ? $max([$now, $min([$now + $by, $cap])]) : $now + $by)
          : $change.how = "subtract" ? $now - $by
          : $unclear($change)}
      )}, {"value": $stored}).value
    }
  # The same for text, which can only be replaced.
  _replaced: |
    function($found, $stored) {
      $count($found) = 0 ? $stored : $_in_order($found).(how = "override" ? $ : $unclear($))[-1].value
    }

  # -- Items. One may hold enchantments that it bears, and others that it only offers.
  _enchanted: |
    function($item) {
      [$item.effects[(type ?? flags.dnd5e.type) = "enchantment" and $_is_on($)].(
        $is_new := $exists(system.changes);
        _id in $item.system.activities.*.effects._id ? []
        : $is_new and transfer = true ? $_changes_of($, false)
        : origin & "" = "" ? ($is_new and transfer = false ? [] : $_changes_of($, true))
        : $split(origin, ".")[-1] = $item._id ? []
        : $_changes_of($, $is_new and transfer = false)
      )]
    }
  attuned: |
    function($item) {
      $item.system.attuned = true
      or $not($_replaced($_enchanted($item)[key = "attunement"], $item.system.attunement) in ["required", 1])
    }
  _in_use: |
    function($item) {
      $attuned($item) and (
        $not($item.system.equipped = false)
        or ($item.type = "consumable" and $not($item.system.(type.value ?? consumableType) in ["rod", "trinket", "wand"]))
      )
    }
  # Older versions keep a copy of an item's effect on the actor, and switch that one on and off.
  # A rider waits on its item for an enchantment to bring it along, and ends with it.
  changes: |
    (
      $own := effects;
      $passed := $items[effects].(
        $item := $;
        effects[transfer = true and $not((type ?? flags.dnd5e.type) = "enchantment" or _id in $item.flags.dnd5e.riders.effect)].(
          $carrier := flags.dnd5e.dependentOn;
          {
            "effect": $,
            "item": $item._id,
            "title": name ?? label,
            "on": $_in_use($item) and $not($exists($item.effects[_id = $carrier and $not($_is_on($))])),
            "shield": ($item.system.type.value ?? $item.system.armor.type) = "shield"
          }
        )
      );
      $copies := function($effect, $of) {
        $split($effect.origin, ".")[-1] = $of.item and ($effect.name ?? $effect.label) = $of.title
      };
      $all := [
        $own.($effect := $; $passed[$copies($effect, $)] ? [] : {"effect": $effect}),
        $passed[on].($of := $; {"effect": $own[$copies($, $of)][0] ?? effect, "shield": shield})
      ];
      [$all[$_is_on(effect)].($shield := shield = true; $_changes_of(effect, false).$merge([$, {"shield": $shield}]))]
    )

  # -- What a change may bear on
  # Those that are left when all that leave every figure alone are taken out.
  _bearing: |
    [$changes[$not(
      $contains(key, /^(?:name|img|attack|save|damage|healing|StatusEffect)$|^(?:token|prototypeToken|ATL|macro|spells|tools|resources|currency|scale|bastion|favorites)\./)
      or $contains(key, /^attributes\.(?:movement|senses|init|death|concentration|attunement|encumbrance|spell\w*|inspiration|loyalty|hd)\b/)
      or $contains(key, /^attributes\.(?:hp\.(?:value|temp|dt)|ac\.(?:shield|cover))$/)
      or $contains(key, /^(?:details\.(?!level|cr$)|traits\.(?!(?:weapon|armor)Prof(?:$|\.value|\.custom)))/)
      or $contains(key, /^(?:bonuses\.(?:[mr][ws]ak|spell|weapon|All|abilities\.save)|rolls\.(?:attack|damage|ability\.(?:save|tool)))/)
      or $contains(key, /^abilities\.\w+\.(?:save|bonuses\.save|proficient|max|dc|attack)\b/)
      or $contains(key, /^(?:abilities|skills|rolls)\..*\.(?:mode|min|max|passive)$/)
      or ($contains(key, /^flags\./) and $not($contains(key, /^flags\.dnd5e\.(?:jackOfAllTrades|remarkableAthlete)$|\.(?:ac|armou?rClass)(?:Bonus)?$/i)))
      or (key in ["check", "d20"] and $contains(type & "", /advantage|minimum|maximum/))
    )]]
  # One in no known part of the actor might bear on any figure.
  _strange: |
    [$_bearing[$not($contains(key, /^(?:abilities\.\w+\.|skills\.\w+\.|attributes\.(?:ac|hp|prof|exhaustion)\b|(?:bonuses\.abilities|rolls\.ability|traits|details|flags)\.|(?:check|d20)$)/))]]
  # Raises for any change in these parts of the actor, but those to the keys that are read.
  _understood: |
    function($parts, $read) {
      $_bearing ? [$_strange, $_bearing[$contains(key, $parts) and $not(key in $read)]].$unclear($)
    }
  # Some modules export an actor with its figures worked out, so that an addition may count twice.
  _worked_out: $exists($actor.attributes.ac.base) and $exists($actor.attributes.ac.value)
  changed: |
    function($key, $stored) {(
      $found := $_bearing[key = $key];
      $_worked_out ? $found[how in ["add", "subtract"]].$unclear($);
      $_applied($found, $stored)
    )}
  # Likewise for what is stored: anything but these keys must be empty.
  _only_stored: |
    function($part, $read) {
      $keys($part)[$not($ in $read) and $lookup($part, $)].$error("it depends on its '" & $ & "', which is not understood")
    }

  # -- Figures
  score: |
    function($ability) {(
      $short := $substring($ability, 0, 3);
      $prefix := "abilities." & $short & ".";
      $stored := $figure($lookup($actor.abilities, $short).value) ?? $error("the file does not give it");
      $_understood($prefix, ["value", "bonuses.check", "check.roll.bonus"].($prefix & $));
      $changed($prefix & "value", $stored)
    )}
  level: $sum($items[type = "class"].system.levels)
  proficiency: |
    function() {(
      $_understood(/^(?:attributes\.prof|details\.)/, ["attributes.prof"]);
      $$.flags.dnd5e.isPolymorphed = true ? $error("it is in another's shape");
      $changed("attributes.prof", $bonus_at($max([$level, $figure($actor.details.cr)])))
    )}
  _proficiency_bonus: $proficiency

  # Numbers with + - * /, brackets and a few functions. It gives nothing for any other text.
  _arithmetic: |
    $_arithmetic := function($text) {(
      $inner := $match($text, /([a-z]*)\(([^()]*)\)/)[0];
      $inner ? (
        $parts := $split($inner.groups[1], ",");
        $each := [$parts.$_arithmetic($)];
        $value := $count($each) = $count($parts) ? $lookup({
          "max": $max($each), "min": $min($each), "abs": $abs($each[0]),
          "floor": $floor($each[0]), "ceil": $ceil($each[0]), "brackets": $each[0]
        }, $inner.groups[0] ?: "brackets");
        $exists($value) ? $_arithmetic($replace($text, $inner.match, $string($value), 1))
      )
      : $contains($text, /^[+-]*\d+(?:\.\d+)?(?:[-+*\/][+-]*\d+(?:\.\d+)?)*$/)
      ? $total($match($text, /[+-]*[\d.]+(?:[*\/][+-]*[\d.]+)*/).$reduce(
        [$match(match, /([*\/]?)([+-]*)([\d.]+)/)],
        function($product, $factor) {(
          $number := $number($factor.groups[2]) * ($count($match($factor.groups[1] & "", /-/)) % 2 = 1 ? -1 : 1);
          $factor.groups[0] = "/" ? $product / $number : $product * $number
        )},
        1
      ))
    )}
  _reference: |
    function($name) {(
      $path := $split($name, ".");
      $name in ["@prof", "@attributes.prof"] ? $proficiency()
      : $name = "@details.level" ? $level
      : $contains($name, /^@abilities\.\w+\.mod$/) ? $modifier($score($path[1]))
      : $contains($name, /^@abilities\.\w+\.value$/) ? $score($path[1])
      : $contains($name, /^@classes\.[\w-]+\.levels$/)
        ? $items[type = "class" and (system.identifier ?: $replace($lowercase(name), " ", "-")) = $path[1]][0].system.levels
    )}
  # $known holds further references. Dice, and anything else, are the GM's to say.
  formula: |
    function($text, $known) {
      $text & "" = "" ? 0 : (
        $numbers := $replace($string($text), /@[a-z][\w.]*(?:-[a-z][\w.]*)*/i, function($found) {
          $string($lookup($known, $found.match) ?? $_reference($found.match) ?? "?")
        });
        $plain := $replace($numbers, /\s/, "");
        $value := $plain = "" ? 0 : $_arithmetic($plain);
        $exists($value) and $value = $floor($value) ? $value : $error("it depends on the formula '" & $text & "'")
      )
    }
  _added: |
    function($found) {
      $total($found.(
        how in ["add", "dnd5e.bonus"] ? $formula(value, {}) : how = "subtract" ? -$formula(value, {}) : $unclear($)
      ))
    }
  # The sum of some stored formulas, and of what effects add to these keys.
  bonus: |
    function($stored, $keys) {
      $total($stored.$formula($, {})) + $_added($_bearing[key in $keys].($_worked_out ? $unclear($) : $))
    }

  skill_key: |
    function($skill) {
      $lookup({"intimidation": "itm", "perception": "prc", "performance": "prf", "sleight_of_hand": "slt"}, $skill)
      ?? $substring($skill, 0, 3)
    }
  # How many times the proficiency bonus counts: 0, a half, 1 or 2.
  multiplier: |
    function($key) {(
      $_strange.$unclear($);
      $changed("skills." & $key & ".value", $figure($lookup($actor.skills, $key).value ?? 0) ?? $error("the file does not give it"))
    )}
  trained: function($skill) { $multiplier($skill_key($skill)) >= 1 }
  flag: |
    function($name) {
      $not($_replaced($_bearing[key = "flags.dnd5e." & $name], $lookup($$.flags.dnd5e, $name) ?? false) in [false, "false", 0, "0", ""])
    }
  skill: |
    function($skill) {(
      $key := $skill_key($skill);
      $prefix := "skills." & $key & ".";
      $stored := $lookup($actor.skills, $key);
      $ability := $_replaced($_bearing[key = $prefix & "ability"], $stored.ability) ?: $substring($lookup($ability_for, $skill), 0, 3);
      $times := $multiplier($key);
      $for_all := ["bonuses.abilities.check", "bonuses.abilities.skill", "rolls.ability.check.bonus", "rolls.ability.skill.bonus"];
      $for_it := ["bonuses.check", "roll.bonus"].($prefix & $);
      $_understood($prefix, [$for_it, $prefix & "value", $prefix & "ability"]);
      $_understood(/^(?:bonuses|rolls)\./, $for_all);
      $_only_stored($stored.bonuses, ["check", "passive"]);
      /* The feature of 2024 sets the same flag, and adds nothing to a total. */
      $times < 1 and $ability in ["str", "dex", "con"] and $flag("remarkableAthlete")
        and $not($exists($items[system.identifier = "remarkable-athlete" and system.source.rules = "2024"]))
        ? $error("it depends on Remarkable Athlete");
      $modifier($score($ability))
      + ($times > 0 ? $floor($proficiency() * $times) : $flag("jackOfAllTrades") ? $floor($proficiency() / 2) : 0)
      + $bonus(
        [
          $stored.bonuses.check, $stored.roll.bonus,
          $lookup($actor.abilities, $ability).bonuses.check,
          $lookup($actor.abilities, $ability).check.roll.bonus,
          $actor.bonuses.abilities.check, $actor.bonuses.abilities.skill,
          $actor.rolls.ability.check.bonus, $actor.rolls.ability.skill.bonus
        ],
        [$for_it, $for_all, "check", "d20", ["bonuses.check", "check.roll.bonus"].("abilities." & $ability & "." & $)]
      )
    )}

  equipped: |
    function($kinds) {
      $items[type = "equipment" and system.equipped and (system.type.value ?? system.armor.type) in $kinds][0]
    }
  # One of the numbers of a piece of armor, as its enchantments leave it.
  _armor_has: |
    function($item, $name) {(
      $found := $_enchanted($item);
      $found[$contains(key, /^(?:armor(?!\.(?:value|dex|magicalBonus)$)|type\b|equipped|attuned|magicalBonus)/)].$unclear($);
      $stored := $lookup($item.system.armor, $name);
      $_applied($found[key = "armor." & $name], $name = "magicalBonus" ? $formula($stored, {}) : $stored)
    )}
  protection: |
    function($item) {(
      $is_magic := $not($exists($item.system.properties)) or "mgc" in $item.system.properties
        or $item.system.properties.mgc = true
        or $exists($_enchanted($item)[key = "properties" and $contains($string(value), "mgc")]);
      $_armor_has($item, "value") + ($is_magic and $attuned($item) ? $_armor_has($item, "magicalBonus") : 0)
    )}
  # The armor class that one way of working it out gives.
  _ways: |
    {
      "default": "@attributes.ac.armor + @attributes.ac.dex",
      "armored": "@attributes.ac.armor + @attributes.ac.dex",
      "natural": "@attributes.ac.flat",
      "unarmored": "10 + @abilities.dex.mod",
      "mage": "13 + @abilities.dex.mod",
      "draconic": "13 + @abilities.dex.mod",
      "unarmoredMonk": "10 + @abilities.dex.mod + @abilities.wis.mod",
      "unarmoredBarb": "10 + @abilities.dex.mod + @abilities.con.mod",
      "unarmoredBard": "10 + @abilities.dex.mod + @abilities.cha.mod"
    }
  # A creature's file does not say what it could use, only what it has.
  can_use: |
    function($trait, $names, $has) {(
      $_strange.$unclear($);
      $stored := $lookup($actor.traits, $trait);
      $found := $_bearing[$contains(key, "traits." & $trait)];
      $found[how != "add" or $contains($string(value), /(?:^|[\s,;"])-/)].$unclear($);
      $words := $match($lowercase($string([$stored.value, $stored.custom, $found.value])), /[a-z]+/).match;
      $exists($words[$ in $names]) or $has ? true : $$.type = "character" ? false : null
    )}

columns:
  name: name
  proficiency, proficiency_bonus: $proficiency()
  armor_class, ac: |
    (
      $ac := $actor.attributes.ac;
      $armor := $equipped(["light", "medium", "heavy", "natural"]);
      $shield := $equipped(["shield"]);
      $kinds := ["light", "medium", "heavy", "natural", "shield", "clothing", "ring", "rod", "trinket", "vehicle", "wand", "wondrous"];
      $items[type = "equipment" and system.equipped and system.armor.value and system.(type.value ?? armor.type) and $not(system.(type.value ?? armor.type) in $kinds)]
        .$error("it is not clear what kind of armor '" & name & "' is");
      $to := function($name) { $_bearing[key = "attributes.ac." & $name] };
      $read := ["calc", "calcs", "formula", "formulas", "flat", "override"];
      /* Foundry works these out afresh, whatever an older version left in the file. */
      $stale := ["value", "min", "base", "armor", "dex", "shield", "cover", "label", "motivation", "warnings", "equippedArmor", "equippedShield"];
      $_only_stored($ac, [$read, $stale, $_worked_out ? "bonus"]);
      $_understood(/^attributes\.ac|^flags\.(?!dnd5e)/, [$read, "bonus", "min"].("attributes.ac." & $));
      [$to("calcs"), $to("formulas")][how != "add" or $contains($string(value), /^\s*[^\w\s@]/)].$unclear($);

      $calc := $_replaced($to("calc"), $ac.calc);
      $flat := $changed("attributes.ac.flat", $figure($ac.flat));
      /* dnd5e takes a way that it does not know as flat. */
      $is_flat := $exists($ac.calcs) ? $calc = "flat"
        : $exists($calc) ? $not($calc in [$keys($_ways), "custom"])
        : $exists($figure($ac.value));
      $fixed := $changed("attributes.ac.override", $figure($ac.override)) ?? (
        $is_flat ? ($calc = "flat" ? $flat : $figure($ac.value) ?? $flat) ?? $error("it depends on the formula '" & $calc & "'")
      );

      $exists($fixed) ? $fixed - ($shield ? $protection($shield) : 0) : (
        $dex := $armor.system.(type.value ?? armor.type) = "heavy" ? 0
          : $min([$modifier($score("dex")), $armor ? $_armor_has($armor, "dex")]);
        $known := {
          "@attributes.ac.flat": $flat, "@attributes.ac.armor": $armor ? $protection($armor) : 10,
          "@attributes.ac.dex": $dex, "@attributes.ac.clamped.dex": $dex
        };
        /* From dnd5e 6, an actor has several ways, and the best that applies counts. */
        $several := $exists($ac.calcs) or $contains($$._stats.systemVersion & "", /^(?:[6-9]|\d\d)\./);
        $chosen := $not($several) ? $calc ?? "default"
          : [$ac.calcs ?? ($ac.calc = "natural" ? [] : ["unarmored", "armored"]), $to("calcs").value, $ac.calc, $calc]
            [$not($exists($armor) and $contains($, /^(?:unarmored|mage|draconic)/))]
            [$not($exists($shield) and $ in ["unarmoredMonk", "unarmoredBard"])];
        $custom := $_replaced($to("formula"), $ac.formula);
        $own := $ac.formulas[$not(armored = $not($exists($armor))) and $not(shielded = $not($exists($shield)))].formula;
        $formulas := [$chosen.($ = "custom" ? $custom : $lookup($_ways, $) ?? $), $own, $to("formulas").value][$ != ""];
        $class := $max($formulas.$formula($, $known)) + $_added($to("bonus")[$not(shield)]);
        /* A least armor class, such as Barkskin's, cannot be split from a shield's part. */
        $to("min")[$formula(value, {}) > $class].$unclear($);
        $class
      )
    )
  # A player's own maximum overrules all else. A creature's is added to what its classes give.
  hit_points, hp: |
    (
      $hp := $actor.attributes.hp;
      $is_creature := type = "npc";
      $stored := $figure($hp.max);
      $_understood(/^attributes\.(?:hp|exhaustion)/, ["tempmax", "max", $is_creature ? [] : ["bonuses.level", "bonuses.overall"]].("attributes.hp." & $));
      $actor.attributes.exhaustion >= 4 ? $error("it may be halved by exhaustion");
      $_only_stored($hp.bonuses, ["level", "overall"]);
      $from_classes := function() {
        [$items[type = "class"].system.(
          $die := $number($substringAfter(hd.denomination ?? hitDice, "d"));
          $levels := levels;
          $gained := $append(advancement, advancement.*)[type = "HitPoints"][0].value;
          [1..$levels].$lookup($gained, $string($)).($ = "max" ? $die : $ = "avg" ? $die / 2 + 1 : $number($))
        ).$max([1, $ + $modifier($score("con"))])]
      };
      $_worked_out and $is_creature and $level ? $error("it is not clear whether its classes are counted in it");
      $most := $is_creature ? $changed("attributes.hp.max", $stored ?? ($level ? 0)) + $total($from_classes())
        : $stored ? $changed("attributes.hp.max", $stored)
        : (
          $_bearing[key = "attributes.hp.max"].$unclear($);
          $gains := $from_classes();
          $count($gains) = $level
            ? $sum($gains) + $level * $bonus($hp.bonuses.level, ["attributes.hp.bonuses.level"])
              + $bonus($hp.bonuses.overall, ["attributes.hp.bonuses.overall"])
        );
      $most + $changed("attributes.hp.tempmax", $figure($hp.tempmax) ?? 0)
    )
  lance_proficient: |
    $can_use("weaponProf", ["mar", "martial", "lance", "lances"], $exists($items[system.(type.baseItem ?? baseItem) = "lance" and (system.proficient = 1 or $$.type = "npc")]))
  shield_proficient: |
    $can_use("armorProf", ["shl", "shield", "shields"], type = "npc" and $exists($equipped(["shield"])))
